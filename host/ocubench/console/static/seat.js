// What the subject would see, from the virtual bench's LED waveform and display pixels. Nothing flickers unasked.

import { button, h, put, region } from "./dom.js";
import { send } from "./server.js";

const WARNING =
  "This screen will flash brightly, 8 times a second. That can provoke a seizure. " +
  "Do not go on if you, or anyone who can see it, has epilepsy or is unsure.";
const [WIDTH, HEIGHT] = [1024, 700];
const encoded = (share) => Math.min(share, 1) ** (1 / 2.2);

export function seat() {
  const canvas = h("canvas", { width: WIDTH, height: HEIGHT, role: "img", "aria-label": "What the subject sees" });
  const pen = canvas.getContext("2d");
  let view,
    run,
    white = 1,
    picture,
    subject,
    consent = "off",
    frame;

  function disc(x, radius, share, from = 0, to = 2 * Math.PI) {
    pen.fillStyle = `hsl(0 0% ${100 * encoded(share)}%)`;
    pen.beginPath();
    pen.arc(x, HEIGHT / 2, radius, from, to);
    pen.fill();
  }

  function lights([ring, left, right], x, radius, white) {
    const [inner, outer] = view.ring_deg;
    disc(x, radius, ring / white);
    disc(x, (radius * inner) / outer, 0);
    const field = (radius * view.field_radius_deg) / outer;
    disc(x - 1, field, left / white, Math.PI / 2, -Math.PI / 2);
    disc(x + 1, field, right / white, -Math.PI / 2, Math.PI / 2);
  }

  function caption(words) {
    Object.assign(pen, { font: "26px sans-serif", textAlign: "center", fillStyle: "#8f877a" });
    pen.fillText(words, WIDTH / 2, HEIGHT - 50);
  }

  function draw(now = performance.now()) {
    cancelAnimationFrame(frame);
    pen.reset();
    if (!view?.taken || !canvas.offsetParent) return;
    const phases = view.phases_cd_m2 ?? [];
    if (phases.length) white = Math.max(1, ...phases.map(([ring]) => ring));
    const radius = HEIGHT / 2 - 8;
    if (phases.length === 2 && consent !== "on") {
      for (const [at, phase] of phases.entries()) lights(phase, WIDTH * (0.26 + 0.48 * at), WIDTH * 0.22, 4 * white);
      return caption("Flicker is off, so here are its two phases. Which half changes more?");
    }
    if (!run) return caption("The instrument is dark. Start a test, and answer with the arrow keys.");
    // The ring's surround stays lit between trials. Shown alone and at full brightness, it would flash.
    const hasScenes = Boolean(run.keys);
    if (!hasScenes && consent !== "on") return;
    if (phases.length)
      lights(phases[Math.floor((now / 500) * view.flicker_hz) % phases.length], WIDTH / 2, radius, white);
    if (phases.length === 2) frame = requestAnimationFrame(draw);
    if (view.picture && picture?.image) {
      // Beside the ring the display takes its true size and brightness. Alone, it fills the view.
      const [across, down] = view.pixel_deg;
      const alone = hasScenes && !phases.length;
      const scale = alone ? 1 / across : radius / view.ring_deg[1];
      const [width, height] = [picture.image.width * across * scale, picture.image.height * down * scale];
      if (!alone) pen.globalAlpha = encoded(view.white_cd_m2 / white);
      pen.drawImage(picture.image, (WIDTH - width) / 2, (HEIGHT - height) / 2, width, height);
    }
  }

  async function load(number) {
    picture = { number, image: picture?.image };
    const loading = picture;
    const image = new Image();
    image.src = `picture?number=${number}`;
    await image.decode().then(
      () => (loading.image = image),
      () => null,
    );
    draw();
  }

  const controls = region(h("div.consent"), (now) =>
    now === "asked"
      ? h(
          "div.warning",
          { role: "alert" },
          h("p", WARNING),
          button("Keep it off", "F", () => allow("off")),
          button("Nobody here is at risk: flicker", "Y", () => allow("on")),
        )
      : button(now === "on" ? "Turn flicker off" : "Turn flicker on…", "F", () =>
          allow(now === "on" ? "off" : "asked"),
        ),
  );

  function allow(now) {
    consent = now;
    controls.show(consent);
    draw();
  }

  const press = (side) =>
    button(`Press ${side}`, `Arrow${side === "left" ? "Left" : "Right"}`, () => send("press", { side }));
  const panel = document.getElementById("seat");
  const title = h(
    "h2",
    "The subject's view",
    h("b.simulated", "Simulated"),
    h("small", "A demonstration, not a measurement"),
  );
  put(panel, title, h("div.view", canvas), h("div.actions", press("left"), press("right"), controls));

  return {
    stopFlicker: () => allow("off"),
    show(state) {
      [view, run] = [state?.seat, state?.screen === "run" && state.run];
      document.body.classList.toggle("seated", Boolean(view?.taken));
      if (!view?.picture) picture = null;
      else if (view.picture !== picture?.number) load(view.picture);
      allow(view?.taken && state.subject?.id === subject ? consent : "off"); // consent is for one subject's visit
      subject = state?.subject?.id;
    },
  };
}
