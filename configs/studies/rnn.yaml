# The paper's ablation with the paper's RNN, narrowed for a CPU. Six models, none converged.
# docs/results.md has the findings, and says what the data folder holds.
#
#   kovi run configs/studies/rnn.yaml --set data=FOLDER

data: ../../data
output: ../../runs/rnn

corpus:
  train: krdict/train.tsv
  dev: krdict/dev.tsv
  test: krdict/test.tsv
  cleaning: {lexical: false}   # the dictionary's pairs are aligned
  placeholders: false

variants: [baseline, morp-wsd, morp-wsd-pos]

subwords:
  alpha: 0.5

model:
  architecture: rnn
  width: 128
  encoder_layers: 2
  decoder_layers: 2
  dropout: 0

training:
  epochs: 3
  batch_tokens: 2000
  validate_every: 300

decoding:
  beam_size: 5

note: After three epochs these models are still improving.
