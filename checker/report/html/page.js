const [search, verdict, shown] = ["search", "verdict", "shown"].map((id) => document.getElementById(id));
const claims = [...document.querySelectorAll(".claim")];

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const claim of claims) {
    const text = `${claim.dataset.text} ${claim.parentElement.dataset.text}`.toLowerCase();
    const kinds = ["", claim.dataset.verdict, claim.dataset.passed === "false" ? "failing" : ""];
    claim.hidden = !(kinds.includes(verdict.value) && words.every((word) => text.includes(word)));
  }
  for (const lemma of document.querySelectorAll(".lemma")) {
    lemma.hidden = !lemma.querySelector(".claim:not([hidden])");
  }
  shown.value = `${claims.filter((claim) => !claim.hidden).length} of ${claims.length}`;
}

// A link to a claim opens it, even if the filter had hidden it.
function reveal(hash) {
  const claim = claims.find((claim) => `#${claim.id}` === hash);
  if (!claim) return;
  if (claim.hidden) {
    search.value = verdict.value = "";
    filter();
  }
  claim.open = true;
}

search.addEventListener("input", filter);
verdict.addEventListener("change", filter);
document.addEventListener("click", (event) => reveal(event.target.closest("a")?.hash));
search.parentElement.hidden = claims.length < 2;
filter();
reveal(location.hash);
