"""Stan programs as answers: the exercise, its probes, and the engines that evaluate them."""
