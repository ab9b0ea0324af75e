"""The one training loop, which sees training and validation labels only."""
