"""What each study takes from its data set."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from public_sets import readers

_LISTED = tomllib.loads(Path(__file__).with_name("splits.toml").read_text("utf-8"))


@dataclass(frozen=True, kw_only=True)
class PublicSet:
    """A data set, and how its study differs from it."""

    title: str
    citation: str
    address: str
    counts: tuple[int, int]
    """The stimuli, and the fixations on them, of the study that the shipped models had."""
    read: Callable | None = None
    """From the download and a scratch folder to `readers.Viewed`. A set of maps has none."""
    split: Callable = lambda stem: "validation"
    """From a stimulus's stem to its split, or to None if it is left out."""
    group: Callable = lambda stem: None
    longer_side_px: int | None = None
    """Larger pictures are reduced to this."""
    sigma_px: Callable | None = None
    """From the longer side in the study, and that in the download."""


def _listed(study):
    return {stem: split for split, stems in _LISTED[study].items() for stem in stems.split()}.get


def _osie_split(stem):
    return "train" if int(stem) <= 1500 else "validation" if int(stem) <= 1600 else None


def _colour_split(stem):
    return _listed("colour")(stem.partition("-")[0])


def _site(stem):
    return re.match("[a-z]+", stem.lower())[0]


_SAME_SCENE = (
    ("BQTerrace", "BQSquare"),
    ("BasketballDrill", "BasketballDrillText"),
    ("BasketballDrive", "BasketballPass"),
    ("Johnny", "FourPeople", "KristenAndSara"),
    ("PartyScene", "BlowingBubbles"),
    ("RaceHorsesC", "RaceHorsesD"),
)

SETS = {
    "osie": PublicSet(
        title="OSIE",
        citation="Xu, Jiang, Wang, Kankanhalli, Zhao. Journal of Vision 14(1):28, 2014",
        address="https://github.com/NUS-VIP/predicting-human-gaze-beyond-pixels",
        counts=(600, 84_134),
        read=readers.osie,
        split=_osie_split,
        sigma_px=lambda side, original: 24,
    ),
    "mit1003": PublicSet(
        title="MIT1003",
        citation="Judd, Ehinger, Durand, Torralba. ICCV 2009",
        address="FixaTons.zip from https://github.com/dariozanca/FixaTons",
        counts=(803, 83_357),
        read=readers.mit1003,
        split=_listed("mit1003"),
        longer_side_px=512,
        sigma_px=lambda side, original: 12,
    ),
    "scene500": PublicSet(
        title="Scene500",
        citation="Liang, Jiang, Liang, Zhao. Saliency Prediction with Scene Structural Guidance",
        address="https://github.com/Yanakz/Scene",
        counts=(500, 43_892),
        read=readers.scene500,
        split=lambda stem: "train",
        longer_side_px=448,
        sigma_px=lambda side, original: side / 32,
    ),
    "fiwi": PublicSet(
        title="FiWI",
        citation="Shen, Zhao. Webpage Saliency. ECCV 2014",
        address="https://www-users.cse.umn.edu/~qzhao/webpage_saliency.html",
        counts=(113, 23_445),
        read=readers.fiwi,
        split=_listed("fiwi"),
        group=_site,
        longer_side_px=908,
        sigma_px=lambda side, original: 26 * side / original,
    ),
    "toronto": PublicSet(
        title="Toronto",
        citation="Bruce, Tsotsos. Journal of Vision 9(3):5, 2009",
        address="http://www-sop.inria.fr/members/Neil.Bruce/eyetrackingdata.zip",
        counts=(120, 11_268),
        read=readers.toronto,
        sigma_px=lambda side, original: 20,
    ),
    "colour": PublicSet(
        title="Colour, false colour and grey",
        citation="Kashlak, Devane, Dietert, Jackson. JRSS C 67(1), 2018",
        address="https://github.com/cachelack/eyeFixationData",
        counts=(90, 12_038),
        read=readers.colour,
        split=_colour_split,
        group=lambda stem: f"scene{int(stem.partition('-')[0])}",
        longer_side_px=512,
        sigma_px=lambda side, original: 15,
    ),
    "cat2000": PublicSet(
        title="CAT2000, reduced",
        citation="Borji, Itti. CAT2000. CVPR workshops 2015",
        address="http://saliency.mit.edu/trainSet.zip",
        counts=(1393, 0),
    ),
    "hevc": PublicSet(
        title="HEVC eye tracking",
        citation="Xu, Jiang, Sun, Ye, Wang. IEEE TIP 26(1):369-385, 2017",
        address="https://github.com/remega/video_database",
        counts=(25, 20_673),
        read=readers.hevc,
        split=_listed("hevc"),
        group={clip: clips[0] for clips in _SAME_SCENE for clip in clips}.get,
        sigma_px=lambda side, original: side / 32,
    ),
    "sfu": PublicSet(
        title="SFU",
        citation="Hadizadeh, Enriquez, Bajic. IEEE TIP 21(2):898-903, 2012",
        address="http://www.sfu.ca/~ibajic/datasets/SFU_etdb.rar",
        counts=(4, 14_673),
        read=readers.sfu,
        sigma_px=lambda side, original: side / 32,
    ),
}
