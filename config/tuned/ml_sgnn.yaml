budget: {epoch_limit: 0, final_seeds: 3, finalists: 2, jobs: 2, rounds: 3, seeds: 2, trials: 3}
datasets:
  citeseer:
    runs: 26
    settings: {}
    trial: 0
    val_accuracy: 72.0
    val_brier: 0.3983
  uai:
    runs: 35
    settings: {dropout: 0.2, feature_weight: 0.52, learning_rate: 0.00015, neighbours: 14, semantic_weight: 1.1,
      weight_decay: 1.3e-05}
    trial: 5
    val_accuracy: 74.93
    val_brier: 0.3598
  acm:
    runs: 29
    settings: {dropout: 0.5, feature_weight: 0.025, learning_rate: 0.0005, neighbours: 7, semantic_weight: 0.0079,
      weight_decay: 4.1e-05}
    trial: 15
    val_accuracy: 92.4
    val_brier: 0.1203
  blogcatalog:
    runs: 37
    settings: {dropout: 0.69, feature_weight: 0.041, learning_rate: 0.0019, neighbours: 15, semantic_weight: 0.23,
      weight_decay: 4.1e-05}
    trial: 18
    val_accuracy: 81.6
    val_brier: 0.2702
  flickr:
    runs: 36
    settings: {dropout: 0.74, feature_weight: 0.14, learning_rate: 0.00019, neighbours: 15, semantic_weight: 2.6,
      weight_decay: 2.2e-05}
    trial: 17
    val_accuracy: 76.47
    val_brier: 0.3572
labels_per_class: 20
