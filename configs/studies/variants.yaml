# Do morphemes, sense codes and POS factors help a Transformer? Eight models.
# docs/results.md has the findings, and says what the data folder holds.
#
#   kovi run configs/studies/variants.yaml --set data=FOLDER

data: ../../data
output: ../../runs/variants

corpus:
  train: krdict/train.tsv
  dev: krdict/dev.tsv
  test: krdict/test.tsv
  other_tests:
    tuning: krdict/dev.tsv     # choices are made on this one
    talpco: test/talpco.tsv
    flores: test/flores200_devtest.tsv
  cleaning: {lexical: false}   # the dictionary's pairs are aligned
  placeholders: false

variants: [baseline, morp, morp-wsd, morp-wsd-pos]

subwords:
  alpha: 0.5

model:
  width: 192
  feed_forward: 512
  positions: sinusoidal
  dropout: 0

training:
  epochs: 4
  batch_tokens: 2000
  validate_every: 300

decoding:
  beam_size: 5
