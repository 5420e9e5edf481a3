# The model of Nguyen and Ock (2017) at its published size, on the benchmark corpus.
# Six models of 13 epochs each: a job for a GPU, or about half a day on two cores.
#
#   kovi run configs/paper.yaml --set data=FOLDER

data: ../data/krdict
output: ../runs/paper

corpus:
  train: train.tsv
  dev: dev.tsv
  test: test.tsv

variants: [baseline, morp-wsd, morp-wsd-pos]

model:
  architecture: rnn
  width: 500               # embeddings and units; the encoder has 250 in each direction
  encoder_layers: 2
  decoder_layers: 2
  dropout: 0.3

training:
  epochs: 13
  batch_tokens: 2500
  learning_rate: 0.002
