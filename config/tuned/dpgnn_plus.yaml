budget: {epoch_limit: 0, final_seeds: 3, finalists: 2, jobs: 2, rounds: 3, seeds: 2, trials: 3}
datasets:
  citeseer:
    runs: 28
    settings: {}
    trial: 0
    val_accuracy: 76.07
    val_brier: 0.3485
  uai:
    runs: 26
    settings: {balance: 0.049, context_weight: 0.25, emphasis: 0.0047, feature_steps: 2, input_dropout: 0.56,
      latent_inputs: true, link_weight: 0.36, low_entropy_weight: 0.44, neighbours: 5, rank: 220, temperature: 0.36,
      topology_steps: 3, weight_decay: 0.0051}
    trial: 15
    val_accuracy: 74.6
    val_brier: 0.3656
  acm:
    runs: 27
    settings: {balance: 0.6, context_weight: 0.77, emphasis: 0.35, feature_steps: 1, input_dropout: 0.48,
      latent_inputs: false, link_weight: 0.48, low_entropy_weight: 4.6, neighbours: 8, rank: 117, temperature: 0.61,
      topology_steps: 6, weight_decay: 0.0073}
    trial: 11
    val_accuracy: 97.13
    val_brier: 0.0513
  blogcatalog:
    runs: 27
    settings: {balance: 0.37, context_weight: 1.2, emphasis: 0.83, feature_steps: 1, input_dropout: 0.26,
      latent_inputs: true, link_weight: 0.54, low_entropy_weight: 4.8, neighbours: 13, rank: 248, temperature: 0.18,
      topology_steps: 4, weight_decay: 0.012}
    trial: 2
    val_accuracy: 96.13
    val_brier: 0.057
  flickr:
    runs: 27
    settings: {balance: 0.16, context_weight: 1.2, emphasis: 0.38, feature_steps: 1, input_dropout: 0.45,
      latent_inputs: true, link_weight: 0.87, low_entropy_weight: 1.8, neighbours: 10, rank: 101, temperature: 0.34,
      topology_steps: 6, weight_decay: 0.0029}
    trial: 15
    val_accuracy: 88.53
    val_brier: 0.1725
labels_per_class: 20
