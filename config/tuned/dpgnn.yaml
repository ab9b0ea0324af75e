budget: {epoch_limit: 0, final_seeds: 3, finalists: 2, jobs: 2, rounds: 3, seeds: 2, trials: 3}
datasets:
  citeseer:
    runs: 32
    settings: {feature_steps: 3, hidden_dropout: 0.076, input_dropout: 0.23, low_entropy_weight: 0.42,
      mask_rate: 0.29, neighbours: 13, temperature: 0.32, topology_steps: 4, weight_decay: 0.00023}
    trial: 14
    val_accuracy: 75.8
    val_brier: 0.3553
  uai:
    runs: 30
    settings: {feature_steps: 5, hidden_dropout: 0.51, input_dropout: 0.6, low_entropy_weight: 0.35, mask_rate: 0.32,
      neighbours: 11, temperature: 0.83, topology_steps: 5, weight_decay: 0.0024}
    trial: 12
    val_accuracy: 70.87
    val_brier: 0.4011
  acm:
    runs: 38
    settings: {feature_steps: 3, hidden_dropout: 0.44, input_dropout: 0.61, low_entropy_weight: 0.54,
      mask_rate: 0.065, neighbours: 5, temperature: 0.27, topology_steps: 6, weight_decay: 0.0026}
    trial: 17
    val_accuracy: 94.87
    val_brier: 0.0765
  blogcatalog:
    runs: 34
    settings: {feature_steps: 6, hidden_dropout: 0.78, input_dropout: 0.37, low_entropy_weight: 2.3, mask_rate: 0.18,
      neighbours: 18, temperature: 0.6, topology_steps: 2, weight_decay: 0.00056}
    trial: 14
    val_accuracy: 92.6
    val_brier: 0.116
  flickr:
    runs: 30
    settings: {feature_steps: 4, hidden_dropout: 0.21, input_dropout: 0.17, low_entropy_weight: 1.9, mask_rate: 0.48,
      neighbours: 20, temperature: 0.74, topology_steps: 2, weight_decay: 0.00039}
    trial: 6
    val_accuracy: 81.87
    val_brier: 0.2642
labels_per_class: 20
