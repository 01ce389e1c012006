"""The network of `neural`: MobileNetV3 under a light decoder."""

from torch import Tensor, nn

from network import teacher
from network.layers import GlobalMix, LocalMix, PositionPrior, Readout, doubled
from network.mobilenet import MobileNet, Weights

COARSE_CHANNELS = 96
CHANNELS = 48


def _lateral(fan_in: int, channels: int) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(fan_in, channels, 1, bias=False),
        nn.BatchNorm2d(channels, momentum=0.02),
    )


def _add_coarser(cells: Tensor, coarser: Tensor) -> Tensor:
    return cells + doubled(coarser)[:, :, : cells.shape[2], : cells.shape[3]]


class Student(nn.Module):
    """From pixels to features at stride 8 and a position prior."""

    def __init__(self, backbone_weights: Weights, own_priors: int) -> None:
        super().__init__()
        self.backbone = MobileNet(backbone_weights)
        at_4, at_8, at_16, at_32 = MobileNet.CHANNELS
        self.from_32 = _lateral(at_32, COARSE_CHANNELS)
        self.from_16 = _lateral(at_16, COARSE_CHANNELS)
        self.from_8 = _lateral(at_8, CHANNELS)
        self.from_4 = nn.Sequential(nn.AvgPool2d(2), _lateral(at_4, CHANNELS))
        self.local = LocalMix(COARSE_CHANNELS, 3)
        self.context = nn.Sequential(
            GlobalMix(COARSE_CHANNELS, pool=2), LocalMix(COARSE_CHANNELS, 5)
        )
        self.narrow = nn.Conv2d(COARSE_CHANNELS, CHANNELS, 1)
        self.fine = nn.Sequential(LocalMix(CHANNELS, 3), LocalMix(CHANNELS, 3), nn.ReLU())
        self.prior = PositionPrior(COARSE_CHANNELS)
        self.readout = Readout(CHANNELS, own_priors)
        self.imitate = nn.Conv2d(COARSE_CHANNELS, teacher.CHANNELS, 1)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """From RGB values of 0 to 255 to features, prior, context, and the cells that imitate."""
        at_4, at_8, at_16, at_32 = self.backbone(pixels)
        local = self.local(_add_coarser(self.from_16(at_16), self.from_32(at_32)))
        coarse = self.context(local)
        features = self.fine(
            _add_coarser(self.from_8(at_8) + self.from_4(at_4), self.narrow(coarse))
        )
        return features, self.prior(coarse), coarse, local
