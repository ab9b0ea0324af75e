budget: {epoch_limit: 0, final_seeds: 3, finalists: 2, jobs: 2, rounds: 3, seeds: 2, trials: 3}
datasets:
  citeseer:
    runs: 26
    settings: {}
    trial: 0
    val_accuracy: 74.27
    val_brier: 0.3685
  uai:
    runs: 34
    settings: {consistency_weight: 0.23, hidden: 32, hidden_dropout: 0.34, node_dropout: 0.31, samples: 4,
      steps: 1, temperature: 0.34, weight_decay: 0.0095}
    trial: 13
    val_accuracy: 69.0
    val_brier: 0.4261
  acm:
    runs: 31
    settings: {consistency_weight: 0.39, hidden: 32, hidden_dropout: 0.18, node_dropout: 0.35, samples: 2,
      steps: 2, temperature: 0.14, weight_decay: 0.016}
    trial: 17
    val_accuracy: 92.6
    val_brier: 0.1128
  blogcatalog:
    runs: 29
    settings: {consistency_weight: 0.63, hidden: 32, hidden_dropout: 0.34, node_dropout: 0.36, samples: 4,
      steps: 2, temperature: 0.12, weight_decay: 0.0036}
    trial: 15
    val_accuracy: 93.8
    val_brier: 0.1039
  flickr:
    runs: 28
    settings: {consistency_weight: 0.35, hidden: 32, hidden_dropout: 0.41, node_dropout: 0.35, samples: 3,
      steps: 1, temperature: 0.24, weight_decay: 0.0053}
    trial: 8
    val_accuracy: 63.73
    val_brier: 0.4808
labels_per_class: 20
