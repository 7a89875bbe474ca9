"use strict";
// Each piece is HTML that mlviz wrote, with users' text escaped. Those of the steps that the page
// opens on are null here, and are taken from the page.
const pieces = JSON.parse(document.getElementById("pieces").textContent);
const STEP_MS = 1200, SWIPE_PX = 40;

function setUp(player) {
  const find = (selector) => player.querySelector(selector);
  const steps = JSON.parse(find("script").textContent)
    .map(([number, label, slots]) => ({ number, label, slots }));
  const slider = find("input"), playButton = find("[data-do=play]"), last = steps.length - 1;
  const slots = [...player.querySelectorAll("[data-slot]")];
  let at = Number(slider.defaultValue), timer = null, asked = 0;

  for (const slot of slots) {
    steps[at].slots[slot.dataset.slot].forEach((n, k) => { pieces[n] = slot.children[k].outerHTML; });
  }

  function showPosition() {
    const { number, label } = steps[at], skipped = at ? number - steps[at - 1].number - 1 : 0;
    slider.value = at;
    slider.setAttribute("aria-valuetext", label);
    find(".position").textContent = `${number} / ${steps[last].number}`;
    find("[data-do=back]").setAttribute("aria-disabled", at === 0);
    find("[data-do=forward]").setAttribute("aria-disabled", at === last);
    find(".gap").textContent = !skipped ? "" : skipped === 1
      ? "The step before this one is left out." : `The ${skipped} steps before this one are left out.`;
  }

  async function go(position) {
    position = Math.max(0, Math.min(position, last));
    if (position === at) return;
    at = position;
    showPosition();
    const request = ++asked, made = slots.map((slot) => {
      const holder = document.createElement("div");
      holder.innerHTML = steps[at].slots[slot.dataset.slot].map((n) => pieces[n]).join("");
      return holder;
    });
    // The old picture stays until the new one is ready, so that nothing flickers.
    await Promise.allSettled([...made[0].children].map((image) => image.decode()));
    if (request !== asked) return;
    // It never gets shorter, or the end of the page would pull the buttons from under a finger.
    player.style.minHeight = `${player.offsetHeight}px`;
    slots.forEach((slot, n) => slot.replaceChildren(...made[n].childNodes));
    find(".spoken").textContent = timer ? "" : find(".words").innerText;
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = !playing ? null : setInterval(() => {
      if (at + 1 >= last) setPlaying(false);
      go(at + 1);
    }, STEP_MS);
    playButton.setAttribute("aria-label", playing ? "Pause" : "Play");
    player.classList.toggle("plays", playing);
    if (playing) go(at === last ? 0 : at + 1);
  }

  function stopAt(position) {
    setPlaying(false);
    go(position);
  }

  const back = () => stopAt(at - 1), forward = () => stopAt(at + 1), play = () => setPlaying(!timer);
  const keys = { ArrowLeft: back, ArrowRight: forward, Home: () => stopAt(0), End: () => stopAt(last), " ": play };
  for (const [name, action] of Object.entries({ back, forward, play })) {
    find(`[data-do=${name}]`).addEventListener("click", action);
  }
  slider.addEventListener("input", () => stopAt(Number(slider.value)));
  player.addEventListener("keydown", (event) => {
    const isOwn = event.target.matches(event.key === " " ? "button, summary" : ".line");
    if (!keys[event.key] || isOwn || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    keys[event.key]();
  });

  let touched = null;
  const pictures = find(".pictures");
  pictures.addEventListener("touchstart", (event) => {
    const isZoomed = (window.visualViewport?.scale ?? 1) > 1.05;  // then a finger pans
    touched = event.touches.length === 1 && !isZoomed ? event.touches[0] : null;
  }, { passive: true });
  pictures.addEventListener("touchend", ({ changedTouches: [end] }) => {
    if (!touched) return;
    const across = end.clientX - touched.clientX, down = end.clientY - touched.clientY;
    if (Math.abs(across) > Math.max(SWIPE_PX, 2 * Math.abs(down))) (across < 0 ? forward : back)();
  });
  player.addEventListener("toggle", () => { player.style.minHeight = ""; }, true);
  window.addEventListener("resize", () => { player.style.minHeight = ""; });

  find(".controls").hidden = last === 0;
  showPosition();
}

document.querySelectorAll(".player").forEach(setUp);
