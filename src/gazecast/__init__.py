"""Predict where people will look in an image or a video."""

from importlib import import_module
from typing import TYPE_CHECKING

from gazecast.lazy import submodules

__version__ = "0.2.0"

# Each name loads on first use, so that `import gazecast` and the command's help stay quick.
# Editors and type checkers read the imports; a test keeps the two lists alike.
if TYPE_CHECKING:
    from gazecast import analysis as analysis
    from gazecast import evaluation as evaluation
    from gazecast import vision as vision
    from gazecast.errors import GazecastError as GazecastError
    from gazecast.jobs.batch import Batch as Batch
    from gazecast.jobs.compare import CompareResult as CompareResult
    from gazecast.jobs.compare import compare as compare
    from gazecast.jobs.crop import crop as crop
    from gazecast.jobs.crop import crop_many as crop_many
    from gazecast.jobs.crop_result import CropBatch as CropBatch
    from gazecast.jobs.crop_result import CropResult as CropResult
    from gazecast.jobs.demo import demo as demo
    from gazecast.jobs.encode import encode as encode
    from gazecast.jobs.evaluate import Evaluation as Evaluation
    from gazecast.jobs.evaluate import evaluate as evaluate
    from gazecast.jobs.explain import ExplainResult as ExplainResult
    from gazecast.jobs.explain import explain as explain
    from gazecast.jobs.fit import FitResult as FitResult
    from gazecast.jobs.fit import fit as fit
    from gazecast.jobs.foveate import FoveateResult as FoveateResult
    from gazecast.jobs.foveate import foveate_file as foveate_file
    from gazecast.jobs.importing import ImportSummary as ImportSummary
    from gazecast.jobs.importing import import_study as import_study
    from gazecast.jobs.make_study import make_study as make_study
    from gazecast.jobs.measure import MeasureResult as MeasureResult
    from gazecast.jobs.measure import measure as measure
    from gazecast.jobs.predict import predict as predict
    from gazecast.jobs.region_shares import RegionsResult as RegionsResult
    from gazecast.jobs.regions import regions as regions
    from gazecast.jobs.regions_many import RegionsBatch as RegionsBatch
    from gazecast.jobs.regions_many import regions_many as regions_many
    from gazecast.jobs.result import Result as Result
    from gazecast.jobs.scanpath import ScanpathResult as ScanpathResult
    from gazecast.jobs.scanpath import scanpath as scanpath
    from gazecast.jobs.tuebingen import export_tuebingen as export_tuebingen
    from gazecast.models.base import Model as Model
    from gazecast.models.check import check_model as check_model
    from gazecast.models.provider import Provider as Provider
    from gazecast.models.registry import list_models as list_models
    from gazecast.models.registry import load as load
    from gazecast.models.settings import ModelSettings as ModelSettings
    from gazecast.prediction import Prediction as Prediction
    from gazecast.study.folder import load_study as load_study
    from gazecast.study.study import Study as Study
    from gazecast.vision.foveation import Viewing as Viewing
    from gazecast.vision.foveation import foveate as foveate
else:
    _HOMES = {
        "Batch": "jobs.batch",
        "CompareResult": "jobs.compare",
        "CropBatch": "jobs.crop_result",
        "CropResult": "jobs.crop_result",
        "Evaluation": "jobs.evaluate",
        "ExplainResult": "jobs.explain",
        "FitResult": "jobs.fit",
        "FoveateResult": "jobs.foveate",
        "GazecastError": "errors",
        "ImportSummary": "jobs.importing",
        "MeasureResult": "jobs.measure",
        "Model": "models.base",
        "ModelSettings": "models.settings",
        "Prediction": "prediction",
        "Provider": "models.provider",
        "RegionsBatch": "jobs.regions_many",
        "RegionsResult": "jobs.region_shares",
        "Result": "jobs.result",
        "ScanpathResult": "jobs.scanpath",
        "Study": "study.study",
        "Viewing": "vision.foveation",
        "check_model": "models.check",
        "compare": "jobs.compare",
        "crop": "jobs.crop",
        "crop_many": "jobs.crop",
        "demo": "jobs.demo",
        "encode": "jobs.encode",
        "evaluate": "jobs.evaluate",
        "explain": "jobs.explain",
        "export_tuebingen": "jobs.tuebingen",
        "fit": "jobs.fit",
        "foveate": "vision.foveation",
        "foveate_file": "jobs.foveate",
        "import_study": "jobs.importing",
        "list_models": "models.registry",
        "load": "models.registry",
        "load_study": "study.folder",
        "make_study": "jobs.make_study",
        "measure": "jobs.measure",
        "predict": "jobs.predict",
        "regions": "jobs.regions",
        "regions_many": "jobs.regions_many",
        "scanpath": "jobs.scanpath",
    }
    __all__ = list(_HOMES)

    def __dir__() -> list[str]:
        return list(_HOMES)

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            return getattr(import_module(f"gazecast.{_HOMES[name]}"), name)
        return submodules(__name__)(name)
