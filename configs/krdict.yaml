# The benchmark corpus: definitions from the National Institute of Korean Language's learner
# dictionary. docs/sources.md shows how to read it from the official download instead.
#
#   kovi run configs/krdict.yaml --set data=FOLDER

data: ../data/krdict
output: ../runs/krdict

corpus:
  train: train.tsv
  dev: dev.tsv
  test: test.tsv

variants: [morp-wsd-pos]
directions: [ko-vi, vi-ko]

# Sized for under ten minutes a model on two cores. With more time, remove these two sections.
subwords:
  alpha: 0.5

model:
  width: 192
  feed_forward: 512
  dropout: 0

training:
  epochs: 3
