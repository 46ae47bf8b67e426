"""TensorFlow SavedModel folders."""

import numpy as np
import tensorflow as tf
from cases import X, ask, case, described, folder, infer, refuse

network = tf.keras.Sequential([tf.keras.Input((5,)), tf.keras.layers.Dense(4, "relu"), tf.keras.layers.Dense(2)])
network.export(str(folder("keras") / "1"))
case("keras", ask(X, network(X).numpy()), refuse([[1, 2]], "row 0 has 2 values; the model takes 5"))


class Greeter(tf.Module):
    @tf.function(input_signature=[tf.TensorSpec([None], tf.string), tf.TensorSpec([None], tf.int32)])
    def greet(self, name, count):
        return {"text": "hello " + name, "twice": 2 * count}


greeter = Greeter()
tf.saved_model.save(greeter, str(folder("named")), signatures=greeter.greet)
case(
    "named",
    ask([{"name": "Zoë", "count": 2}], [{"text": "hello Zoë", "twice": 4}]),
    infer({"name": ["Bo"], "count": np.int32([3])}, {"twice": np.int32([6])}, named=True),
    refuse([{"name": "Bo"}], 'lacks the column "count"'),
    metadata=described(outputs=[("text", "BYTES", [-1]), ("twice", "INT32", [-1])]),
)
