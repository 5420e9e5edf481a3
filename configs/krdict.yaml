# The benchmark corpus: definitions from the National Institute of Korean Language's learner
# dictionary. docs/sources.md says how to rebuild its three files.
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

training:
  epochs: 4
