budget: {epoch_limit: 0, final_seeds: 3, finalists: 2, jobs: 2, rounds: 3, seeds: 2, trials: 3}
datasets:
  citeseer:
    runs: 36
    settings: {dropout: 0.78, learning_rate: 0.0016, neighbours: 12, swap_weight: 0.32, temperature: 0.31,
      weight_decay: 0.0028}
    trial: 9
    val_accuracy: 69.73
    val_brier: 0.4118
  uai:
    runs: 30
    settings: {dropout: 0.6, learning_rate: 0.00031, neighbours: 13, swap_weight: 1.9, temperature: 0.34,
      weight_decay: 1.9e-05}
    trial: 14
    val_accuracy: 73.67
    val_brier: 0.364
  acm:
    runs: 43
    settings: {dropout: 0.67, learning_rate: 0.00046, neighbours: 12, swap_weight: 0.3, temperature: 0.16,
      weight_decay: 7.5e-05}
    trial: 15
    val_accuracy: 93.47
    val_brier: 0.1023
  blogcatalog:
    runs: 36
    settings: {dropout: 0.54, learning_rate: 0.0005, neighbours: 13, swap_weight: 2.2, temperature: 0.43,
      weight_decay: 1.4e-05}
    trial: 14
    val_accuracy: 83.93
    val_brier: 0.2479
  flickr:
    runs: 37
    settings: {dropout: 0.79, learning_rate: 0.00016, neighbours: 9, swap_weight: 3.0, temperature: 0.24,
      weight_decay: 8.0e-05}
    trial: 8
    val_accuracy: 77.0
    val_brier: 0.3299
labels_per_class: 20
