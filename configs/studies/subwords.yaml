# Does subword regularisation (Kudo, 2018) help on a corpus small enough to overfit? Nine models.
# docs/results.md has the findings, and says what the data folder holds.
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
  - {subwords.alpha: [0.2, 0.5]}
  - {subwords.sample: [source, target]}
  - {subwords.alpha: 0.2, decoding.segmentations: 8}
  - {subwords.alpha: 0.2, decoding.segmentations: [1, 8], decoding.length_penalty: 1.0}
  - {direction: vi-ko, subwords.sample: [none, both]}

subwords:
  sample: both
  alpha: 0.2

model:
  width: 128
  feed_forward: 384
  positions: sinusoidal

training:
  epochs: 16
  batch_tokens: 1500
  validate_every: 10000      # only at the end, so every model keeps its last weights

decoding:
  beam_size: 5
