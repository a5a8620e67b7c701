"""The masked language model, with soft tokens at its input and label words at its output."""

from typing import Any, NamedTuple

import torch
from torch import nn

from matching.softtoken.options import Options
from matching.softtoken.passages import token_ids
from matching.softtoken.prompts import MASK, RECORD, SOFT, Batch

LABEL_WORDS = ("matched", "similar", "relevant", "mismatched", "different", "irrelevant")
POSITIONS = 512


class Output(NamedTuple):
    logits: torch.Tensor  # the log odds of a match
    orthogonal_loss: torch.Tensor
    attention: torch.Tensor  # for each position, the most that any soft token gave it


class SoftTokens(nn.Module):
    """Section 3.2: K learned aspect queries each summarise a record into one embedding."""

    def __init__(self, width: int, options: Options) -> None:
        super().__init__()
        self.mode = options.positions
        self.positions = nn.Embedding(POSITIONS, width)
        nn.init.normal_(self.positions.weight, std=0.1)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, 4, 2 * width, dropout=0, batch_first=True)
            for _ in range(options.encoder_layers)
        )
        self.aspects = nn.Parameter(torch.randn(options.soft_tokens, width))
        self.keys = nn.Linear(width, width, bias=False)
        self.values = nn.Linear(width, width)
        self.finish = nn.Sequential(nn.Linear(width, width), nn.LayerNorm(width))

    def forward(
        self, embedded: torch.Tensor, own: torch.Tensor, clauses: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The soft tokens and their attention, over the positions that `own` marks."""
        own = own.clone()
        own[:, 0] |= ~own.any(dim=1)  # a blank record still needs something to attend to
        states = nn.functional.layer_norm(embedded, embedded.shape[-1:])
        if self.mode != "none":
            places = clauses if self.mode == "column" else own.cumsum(dim=1)
            states = states + self.positions(places.clamp(max=POSITIONS - 1))
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=~own)
        # Equation 3, regrouped so that the two projections act on K rows, not on every token.
        scores = self.aspects @ self.keys.weight @ states.mT / states.shape[-1] ** 0.5
        attention = scores.float().masked_fill(~own[:, None], -torch.inf).softmax(dim=-1)
        return self.finish(self.values(attention @ states)), attention


def orthogonal_loss(soft: torch.Tensor) -> torch.Tensor:
    """Equation 4, on unit vectors, so that it does not depend on the model's width."""
    unit = nn.functional.normalize(soft.float(), dim=-1)
    identity = torch.eye(soft.shape[1], device=soft.device)
    return torch.linalg.matrix_norm(unit @ unit.mT - identity).mean() / soft.shape[1]


class Network(nn.Module):
    def __init__(self, language_model: Any, tokenizer: Any, options: Options) -> None:
        super().__init__()
        self.options = options
        self.language_model = language_model
        if language_model.device.type == "cpu":
            # On a CPU, the fused kernel's gradient takes a third of each bfloat16 step.
            language_model.set_attn_implementation("eager")
        words = language_model.get_input_embeddings().weight
        self.scale = float(words.detach().std())
        self.has_sides = getattr(language_model.config, "type_vocab_size", 1) > 1
        self._keep_label_words(tokenizer)
        # A few hundred labels touch few words, and updating them all costs more than the rest.
        words.requires_grad_(False)
        self.soft_tokens = SoftTokens(words.shape[1], options)

    def _keep_label_words(self, tokenizer: Any) -> None:
        """Score six words in place of the vocabulary. A word of several tokens is their mean."""
        vocabulary = self.language_model.get_output_embeddings()
        head = nn.Linear(vocabulary.in_features, len(LABEL_WORDS))
        with torch.no_grad():
            for row, word in enumerate(LABEL_WORDS):
                head.weight[row] = vocabulary.weight[token_ids(tokenizer, " " + word)].mean(dim=0)
            head.bias.zero_()
        self.language_model.set_output_embeddings(head)

    def forward(self, batch: Batch) -> Output:
        embedded = self.language_model.get_input_embeddings()(batch.ids)
        penalty, attention = embedded.new_zeros(()), torch.zeros_like(batch.ids, dtype=torch.float)
        for side in (0, 1) if self.options.soft_tokens else ():
            own, slots = ((batch.roles == role) & (batch.sides == side) for role in (RECORD, SOFT))
            soft, weights = self.soft_tokens(embedded, own, batch.clauses)
            embedded = embedded.masked_scatter(slots[..., None], soft.float() * self.scale)
            penalty = penalty + orthogonal_loss(soft) / 2
            attention = attention + weights.detach().amax(dim=1)
        sides = {"token_type_ids": batch.sides} if self.has_sides else {}
        scores = self.language_model(inputs_embeds=embedded, attention_mask=batch.present, **sides)
        yes, no = scores.logits[batch.roles == MASK].float().chunk(2, dim=-1)
        return Output(yes.logsumexp(dim=-1) - no.logsumexp(dim=-1), penalty, attention)
