import pebblpy
from pebblpy.apps import mma

pebblpy.solve(mma.DominanceMMA(mma.read_instance("instance.txt")), comm=pebblpy.world())
