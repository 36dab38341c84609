// Plays and scrubs the frames that Matplotlib drew. The markup comes from _ext/exhibit_html.py.
(() => {
  "use strict";

  const PARALLEL_REQUESTS = 4;
  // Frames fetched ahead for a player that is near the screen but has not been used yet.
  const FRAMES_AHEAD = 8;
  const DRAG = 8; // Pixels that a finger moves sideways before it counts as dragging a slider.
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

  // A slider jumps to a finger as it lands. Hold it until the touch proves to be a tap or a drag.
  function ignoreSwipes(slider) {
    let held = null;
    const release = () => {
      const touched = held?.touched;
      held = null;
      if (touched === undefined) return;
      slider.value = touched;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const on = (type, react) => slider.addEventListener(type, react, { passive: true });
    on("touchstart", ({ targetTouches: [{ screenX, screenY }] }) => {
      held = { screenX, screenY, value: slider.value };
    });
    on("touchmove", ({ targetTouches: [{ screenX, screenY }] }) => {
      if (!held) return;
      const [across, down] = [screenX - held.screenX, screenY - held.screenY].map(Math.abs);
      if (across > Math.max(down, DRAG)) release();
    });
    on("pointerup", release); // A swipe that scrolls the page has none.
    for (const type of ["touchend", "touchcancel"]) on(type, () => (held = null));
    on("input", (event) => {
      if (!held) return;
      held.touched = slider.value;
      slider.value = held.value;
      event.stopImmediatePropagation();
    });
  }

  // A browser scrolls only as far as the focused control, which can leave the picture out of sight.
  function keepInView(root) {
    const reveal = () => root.scrollIntoView({ block: "nearest", behavior: "instant" });
    let inAnotherWindow = false; // Coming back is no reason to scroll.
    for (const control of root.querySelectorAll("input, button, .player-transport a")) {
      // A pointer waits for its click, so that the control does not move from under it.
      const byKeyboard = () => control.matches(":focus-visible");
      control.addEventListener("click", reveal);
      control.addEventListener("input", () => byKeyboard() && reveal());
      control.addEventListener("focus", () => byKeyboard() && !inAnotherWindow && reveal());
      control.addEventListener("blur", () => (inAnotherWindow = control === document.activeElement));
    }
  }

  class Player {
    constructor(root) {
      const { url, readouts, fps, values } = JSON.parse(root.dataset.player);
      Object.assign(this, { root, url, readouts, fps, values });
      this.image = root.querySelector("img");
      this.readout = root.querySelector(".player-readout span");
      this.error = root.querySelector(".player-error");
      this.button = root.querySelector("button");
      this.sliders = [...root.querySelectorAll("input")];
      this.columns = Number(this.sliders.at(-1).max) + 1;

      this.loaded = new Map(); // Holding on to an image keeps it ready in the browser's memory.
      this.loading = new Set();
      this.failed = new Set();
      this.wanted = this.shown = this.chosenFrame();
      this.near = this.used = this.playing = false;
      this.describeSliders();

      for (const control of root.querySelectorAll("input, button")) {
        for (const type of ["pointerdown", "focus", "input", "click"]) {
          control.addEventListener(type, () => this.use());
        }
      }
      this.sliders.forEach(ignoreSwipes);
      keepInView(root);
      root.addEventListener("input", () => {
        this.pause();
        this.go(this.chosenFrame());
      });
      this.button?.addEventListener("click", () => (this.playing ? this.pause() : this.play()));
      if (this.button) {
        addEventListener("beforeprint", () => this.showStill());
        addEventListener("afterprint", () => {
          this.printing = false;
          this.showWanted();
        });
      }
    }

    use() {
      this.used = true;
      this.watchScreen();
      this.fetchMore();
    }

    // Frames are numbered row by row: the last slider moves fastest.
    chosenFrame() {
      return this.sliders.reduce((frame, slider) => frame * this.columns + slider.valueAsNumber, 0);
    }

    describeSliders() {
      this.sliders.forEach((slider, number) => {
        const position = slider.valueAsNumber;
        const value = this.values[number]?.[position];
        slider.setAttribute("aria-valuetext", value ?? `${position + 1} of ${this.columns}`);
        slider.style.setProperty("--filled", `${(100 * position) / Math.max(slider.max, 1)}%`);
        if (value !== undefined) slider.nextElementSibling.firstChild.textContent = value;
      });
    }

    go(frame) {
      this.wanted = frame;
      this.failed.delete(frame);
      this.error.textContent = "";
      if (this.button) this.sliders[0].value = frame;
      this.describeSliders();
      this.showWanted();
      this.fetchMore();
    }

    // Only the frame wanted now is ever shown, so one that arrives late cannot appear out of order.
    showWanted() {
      if (this.printing) return;
      const frame = this.wanted;
      if (this.loaded.has(frame) && frame !== this.shown) {
        // Printing does not wait for a download, so the still is kept ready.
        this.still ??= Object.assign(new Image(), { src: this.image.src });
        this.shown = frame;
        this.image.loading = "eager";
        this.image.src = this.image.parentNode.href = this.loaded.get(frame).src;
        this.readout.textContent = this.readouts[frame];
      }
      const waiting = this.shown !== frame;
      this.root.classList.toggle("player-waiting", waiting && !this.failed.has(frame));
      this.root.classList.toggle("player-failed", waiting && this.failed.has(frame));
      if (waiting && this.failed.has(frame)) {
        this.pause();
        this.error.textContent = "This frame did not load. Check the connection and try again.";
      } else if (!waiting && this.playing && !this.timer) {
        if (frame === this.readouts.length - 1) this.pause();
        else this.timer = setTimeout(() => this.advance(), 1000 / this.fps);
      }
    }

    // An animation stops wherever it left the screen, but its last frame is the one that tells.
    showStill() {
      this.printing = true;
      this.pause();
      this.shown = this.readouts.length - 1;
      this.image.src = `${this.url}.png`;
      this.readout.textContent = this.readouts[this.shown];
    }

    advance() {
      this.timer = null;
      this.go(this.wanted + 1);
    }

    play() {
      this.used = true;
      this.setPlaying(true);
      this.go(this.wanted === this.readouts.length - 1 ? 0 : this.wanted);
    }

    pause() {
      clearTimeout(this.timer);
      this.timer = null;
      if (this.playing) this.setPlaying(false);
    }

    setPlaying(playing) {
      this.playing = playing;
      this.button.textContent = playing ? "Pause" : "Play";
      this.readout.setAttribute("aria-live", playing ? "off" : "polite");
    }

    // How soon a frame is likely to be wanted. An animation runs on; sliders move one at a time.
    distance(frame) {
      if (this.button) return (frame - this.wanted + this.columns) % this.columns;
      const row = (number) => Math.floor(number / this.columns);
      const down = Math.abs(row(frame) - row(this.wanted));
      const across = Math.abs((frame % this.columns) - (this.wanted % this.columns));
      return down + across + (down && across ? this.readouts.length : 0);
    }

    fetchMore() {
      const reach = !this.near ? Number(this.used) : this.used ? Infinity : FRAMES_AHEAD;
      const missing = [...this.readouts.keys()]
        .sort((a, b) => this.distance(a) - this.distance(b))
        .slice(0, reach)
        .filter((frame) => ![this.loaded, this.loading, this.failed].some((s) => s.has(frame)));
      for (const frame of missing.slice(0, PARALLEL_REQUESTS - this.loading.size)) this.fetch(frame);
    }

    fetch(frame) {
      const image = new Image();
      image.onload = image.onerror = (event) => {
        this.loading.delete(frame);
        if (event.type === "load") this.loaded.set(frame, image);
        else this.failed.add(frame);
        if (frame === this.wanted) this.showWanted();
        this.fetchMore();
      };
      this.loading.add(frame);
      image.src = `${this.url}/${frame}.png`;
    }

    // Called at the first scroll or touch: until then a page costs only its stills.
    watchScreen() {
      if (this.watching) return;
      this.watching = true;
      const watch = (element, options, react) =>
        new IntersectionObserver((entries) => react(entries.at(-1)), options).observe(element);
      watch(this.root, { rootMargin: "300px" }, ({ isIntersecting }) => {
        this.near = isIntersecting;
        if (!this.near) this.pause();
        this.fetchMore();
      });
      // The middle of the screen, which a picture of any height can reach.
      watch(this.image, { rootMargin: "-45% 0px" }, ({ isIntersecting }) => {
        if (isIntersecting && this.button && !this.used && !reducedMotion.matches) this.play();
      });
    }
  }

  for (const root of document.querySelectorAll(".player")) {
    const player = new Player(root);
    addEventListener("scroll", () => player.watchScreen(), { once: true, passive: true });
  }
})();
