from collections.abc import Iterable

from tqdm import tqdm

from core.pretrained import fetch


def download_models(names: Iterable[str]) -> None:
    """Fetch those that are missing, each with a progress bar on standard error."""
    for name in names:
        with tqdm(total=100, delay=0.4, bar_format=f"Downloading {name} {{l_bar}}{{bar}}|") as bar:
            fetch(name, lambda share, step: bar.update(100 * share - bar.n))
