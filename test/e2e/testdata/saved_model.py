"""Write a SavedModel that doubles its input: saved_model.py FOLDER."""

import sys

import tensorflow as tf

module = tf.Module()
module.factor = tf.Variable(2.0)
double = tf.function(lambda x: {"y": x * module.factor}, input_signature=[tf.TensorSpec([None, 2], name="x")])
tf.saved_model.save(module, sys.argv[1], signatures=double)
