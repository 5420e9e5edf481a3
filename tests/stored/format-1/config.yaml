output: run
corpus: {train: pairs.tsv, cleaning: {dev_size: 2, test_size: 2}}
variants: morp-wsd-pos
directions: vi-ko
subwords: {vocab_size: 450, sample: none}
model: {width: 16, heads: 2, encoder_layers: 1, decoder_layers: 1, feed_forward: 32, dropout: 0}
training: {steps: 150, validate_every: 150, learning_rate: 0.03, warmup_steps: 5}
