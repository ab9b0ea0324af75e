# Every output, from few and short runs: `snakemake --configfile config/quick.yaml --cores 2`.
note: "Quick preset: these short runs show the outputs, and are no evidence."
results: results/quick
datasets: [citeseer, acm]
seeds: 2
epoch_limit: 15
studies:
  samples: {runs: [{model: dpgnn, grid: {samples: [1, 3, 5]}}]}
  steps_heatmap: {runs: [{model: dpgnn, grid: {topology_steps: [2, 4], feature_steps: [2, 4]}}]}
  label_rates: {datasets: [citeseer], seeds: 1}
  random_splits: {draws: 2, runs: [{model: [dpgnn, grand, am_gcn]}]}
  picked_on_test: {datasets: [citeseer], seeds: 1}
  tuned: {datasets: [citeseer]}
  plus_ablation: {datasets: [acm]}
  plus_labels: {datasets: [citeseer]}
  measure_attention: {seeds: 1}
  ml_sgnn_ablation: {datasets: [acm], seeds: 1}
  ml_sgnn_sensitivity:
    seeds: 1
    runs:
      - {model: ml_sgnn, grid: {feature_weight: [0.001, 10.0]}}
      - {model: ml_sgnn, grid: {semantic_weight: [0.001, 10.0]}}
