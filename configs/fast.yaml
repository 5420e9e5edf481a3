# The quickest way to a usable ko-vi model on the benchmark corpus: minutes on two cores.
# scripts/bench_training.py times this config.
#
#   kovi run configs/fast.yaml --set data=FOLDER

data: ../data/krdict
output: ../runs/fast

corpus:
  train: train.tsv
  dev: dev.tsv
  test: test.tsv
  cleaning: {lexical: false}   # the dictionary's pairs are aligned
  placeholders: false

variants: [baseline]
directions: [ko-vi]

# So short a run is far from overfitting: a narrow model and no noise learn the most.
subwords:
  sample: none
model:
  width: 160
  feed_forward: 448
  dropout: 0
training:
  epochs: 1.5
  learning_rate: 0.006
decoding:
  patience: 2
