# Does subword regularisation (Kudo, 2018) help on a corpus small enough to overfit? Eight models.
# It has not been run yet. docs/results.md says what the data folder holds.
#
#   kovi run configs/studies/subwords.yaml --set data=FOLDER

data: ../../data
output: ../../runs/subwords

corpus:
  train: krdict/train.tsv
  dev: krdict/dev.tsv
  test: krdict/test.tsv
  other_tests:
    tuning: krdict/dev.tsv     # choices are made on this one
    talpco: test/talpco.tsv
    flores: test/flores200_devtest.tsv
  cleaning: {lexical: false, train_size: 10000}
  placeholders: false

variants: [baseline]
directions: [ko-vi]

grid:
  - {subwords.sample: none}
  - {subwords.algorithm: bpe}
  - {subwords.nbest: 64, subwords.alpha: 0.1}
  - {subwords.sample: [both, source, target]}
  - {subwords.sample: both, decoding.segmentations: 8}
  - {direction: vi-ko, subwords.sample: [none, both]}

subwords:
  alpha: 0.2

model:
  width: 160
  feed_forward: 448

training:
  epochs: 20
  batch_tokens: 1500
  validate_every: 150
  patience: 100              # every model runs all its epochs, and keeps its best weights

decoding:
  beam_size: 5
