# The papers' full protocol: `snakemake --configfile config/paper.yaml --cores 8 --resources gpu=1`.
datasets: [citeseer, uai, acm, blogcatalog, flickr, corafull]
labels_per_class: [20, 40, 60]
model_seeds: {dpgnn: 100}
trim: 0.05
studies:
  spaces: {seeds: 10}
  samples: {seeds: 10}
  steps_heatmap: {seeds: 10}
  aggregators: {seeds: 10}
  step_attention: {seeds: 10}
  measure_attention: {seeds: 10}
  picked_on_test: {seeds: 10}
  ml_sgnn_ablation: {seeds: 10}
  plus_ablation: {seeds: 10}
  plus_labels: {seeds: 10}
  label_rates: {seeds: 10, runs: [{model: all}]}
  random_splits: {draws: 10}
  ml_sgnn_sensitivity:
    seeds: 10
    runs:
      - {model: ml_sgnn, grid: {feature_weight: &weights [0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0]}}
      - {model: ml_sgnn, grid: {semantic_weight: *weights}}
