# Slurm, with GPUs by --gres. docs/cluster.md is the guide.
executor: slurm
jobs: 200
local-cores: 2
retries: 2
latency-wait: 60
default-resources:
  cluster_has_gpus: 1  # makes `device: auto` mean CUDA
  # Training asks by its graph and method. This is for the other jobs, and doubles with each retry.
  mem_mb: int((2000 + 12 * input.size_mb) * 2 ** (attempt - 1))
  runtime: int((15 + input.size_mb / 10) * 2 ** (attempt - 1))
set-resources:
  train: &gres {gpu: 0, gres: "'gpu:1'"}
  attention: *gres
  timing: {<<: *gres, slurm_extra: "'--exclusive'"}
