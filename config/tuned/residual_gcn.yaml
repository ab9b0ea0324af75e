budget: {epoch_limit: 0, final_seeds: 3, finalists: 2, jobs: 2, rounds: 3, seeds: 2, trials: 3}
datasets:
  citeseer:
    runs: 28
    settings: {dropout: 0.66, hidden: 64, input_dropout: 0.77, layers: 2, learning_rate: 0.0074, row_sum_features: true,
      weight_decay: 0.0013}
    trial: 18
    val_accuracy: 68.13
    val_brier: 0.4497
  uai:
    runs: 34
    settings: {dropout: 0.067, hidden: 64, input_dropout: 0.19, layers: 1, learning_rate: 0.0032, row_sum_features: false,
      weight_decay: 0.00034}
    trial: 16
    val_accuracy: 71.2
    val_brier: 0.3952
  acm:
    runs: 30
    settings: {dropout: 0.18, hidden: 64, input_dropout: 0.89, layers: 3, learning_rate: 0.0088, row_sum_features: false,
      weight_decay: 0.0001}
    trial: 8
    val_accuracy: 90.8
    val_brier: 0.1455
  blogcatalog:
    runs: 29
    settings: {dropout: 0.66, hidden: 32, input_dropout: 0.77, layers: 2, learning_rate: 0.0074, row_sum_features: false,
      weight_decay: 0.0013}
    trial: 18
    val_accuracy: 84.33
    val_brier: 0.2344
  flickr:
    runs: 36
    settings: {dropout: 0.28, hidden: 64, input_dropout: 0.7, layers: 1, learning_rate: 0.0032, row_sum_features: false,
      weight_decay: 5.2e-05}
    trial: 17
    val_accuracy: 57.93
    val_brier: 0.5552
labels_per_class: 20
