"""Rebuild `neural-large`. It shares its training and its --work folder with recipes/neural.py.

Run that first, with the same options: this adds the heads to the file that it wrote (--small).
"""

from neural import divide, network_parser

import gazecast
from gazecast.models.neural.large import GRAPH_SUFFIX, READOUT_SUFFIX
from gazecast.models.registry import untrained

from network.export import export_graph, export_readout
from network.hedge import calibrate_with_hedge
from network.stages import train_networks
from shipping import write
from video_part import with_video_part

if __name__ == "__main__":
    parser = network_parser(__doc__)
    parser.add_argument("--small", default="neural", help="the file that recipes/neural.py wrote")
    options = parser.parse_args()
    taught, held_out, clips = divide(options)
    heads, _ = train_networks(taught, options.work)
    small = gazecast.load(options.small)
    arrays = dict(small.arrays)
    for number, head in enumerate(heads, start=1):
        arrays[f"head{number}{GRAPH_SUFFIX}"] = export_graph(head)
        arrays[f"head{number}{READOUT_SUFFIX}"] = export_readout(head)
    large = untrained("neural-large").replace(arrays=arrays, trained_on=small.trained_on)
    large = calibrate_with_hedge(large, taught, held_out, options.work)
    write(with_video_part(large, clips), options)
