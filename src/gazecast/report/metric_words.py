"""What each metric means, for a reader who has not met it."""

METRIC_WORDS = {
    "auc": "The chance that the map is higher where someone looked than at a random place. "
    "0.5 is guessing, and 1 is perfect.",
    "auc_judd": "AUC, counting each place that was looked at once. 0.5 is guessing.",
    "auc_borji": "AUC, with the map cut at only ten levels. 0.5 is guessing.",
    "sauc": "Shuffled AUC: the chance that the map is higher where someone looked than where "
    "people looked on other stimuli. Favouring the middle earns nothing. 0.5 is guessing.",
    "nss": "Normalised scanpath saliency: how far above its average the map is where people "
    "looked, in standard deviations of the map. 0 is guessing.",
    "cc": "Correlation: how closely the map rises and falls with the map of real gaze. "
    "0 is no relation, and 1 is the same pattern.",
    "sim": "Similarity: the part of all attention that the map and real gaze put in the same "
    "places, from 0 to 1.",
    "kl": "Kullback-Leibler divergence: how far the map is from real gaze. It is harshest on "
    "missing a place where people looked. 0 is a perfect match.",
    "ig": "Information gain: how much better the map foretells a look than the habit of looking "
    "at the middle does. 0 is no better, and each 1 doubles the probability given to a look.",
    "chi2": "Chi-square distance between the map and real gaze. 0 is a perfect match, and 1 is "
    "no overlap.",
    "emd": "Earth mover's distance: how far, on average, the map's attention must be moved to "
    "match real gaze. 0 is a perfect match.",
}
