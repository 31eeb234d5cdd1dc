"""Prints the CPU seconds that PyTorch needs on one thread for one Adam update of 32 examples.

python fits_in_torch.py INPUTS WIDTH... OUTPUTS
"""

import sys
import time
from itertools import pairwise

import torch

UPDATES, BATCH, EXAMPLES = 3000, 32, 10_000

torch.set_num_threads(1)
widths = [int(width) for width in sys.argv[1:]]
layers = [part for pair in pairwise(widths) for part in (torch.nn.Linear(*pair), torch.nn.ReLU())]
network = torch.nn.Sequential(*layers[:-1])
adam = torch.optim.Adam(network.parameters(), fused=True)
inputs, targets = torch.randn(EXAMPLES, widths[0]), torch.randn(EXAMPLES, widths[-1])
batches = torch.randint(EXAMPLES, (UPDATES, BATCH))

started = time.process_time()
for batch in batches:
    adam.zero_grad()
    torch.autograd.backward(torch.nn.functional.mse_loss(network(inputs[batch]), targets[batch]))
    adam.step()
print((time.process_time() - started) / UPDATES)
