# Millions of pairs on a GPU: the sizes of Transformer-base, with a deep encoder and a shallow
# decoder so that it still translates quickly on a CPU. This recipe has not been run on a GPU.
#
#   kovi prepare configs/large.yaml --set data=FOLDER
#   kovi train configs/large.yaml --set data=FOLDER
#
# On several GPUs, lower `accumulate` to keep the update near 32,000 tokens:
#   torchrun --nproc-per-node 2 -m kovi train configs/large.yaml --set training.accumulate=1

data: ../data/large
output: ../runs/large

corpus:
  train:
    - crawled.tsv
    - {path: everyday.tsv, weight: 5}   # seen five times in an epoch
  dev: dev.tsv
  test: test.tsv

variants: [morp-wsd-pos]

subwords:
  vocab_size: 24000
  alpha: 0.5               # mild sampling, as Kudo advises for large corpora

model:
  width: 512
  encoder_layers: 8
  decoder_layers: 3
  heads: 8
  feed_forward: 2048
  dropout: 0.1
  min_sense_count: 20

training:
  steps: 60000
  batch_tokens: 16000
  accumulate: 2
  learning_rate: 0.001
  warmup_steps: 1000
  validate_every: 2000
  checkpoint_minutes: 10
