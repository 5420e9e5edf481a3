# The paper's ablation in miniature: three variants, both directions, a few minutes on two cores.
# docs/config.md lists every key. Paths are relative to this file.

data: ../corpus            # the folder that the sources below are in
output: ../runs/quickstart

corpus:
  train: starter           # a file, a folder, or a list of them; see docs/sources.md
  cleaning:
    dev_size: 150          # with no dev or test file given, a seeded split makes them
    test_size: 300

variants: [baseline, morp-wsd, morp-wsd-pos]
directions: [ko-vi, vi-ko]

subwords:
  vocab_size: 2500
  alpha: 0.5               # milder sampling suits so few epochs

model:                     # remove this section for the default size
  width: 128
  encoder_layers: 2
  decoder_layers: 2
  feed_forward: 256

training:
  epochs: 7                # or steps, or minutes

note: >-
  Scores on so small a corpus only show the mechanics. They say nothing about
  which variant translates better.
