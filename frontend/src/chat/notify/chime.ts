let audio: AudioContext | undefined;

// A browser lets a page make sound only after a touch or a key.
for (const type of ["click", "keydown"]) {
  addEventListener(type, () => (audio ??= new AudioContext()), { once: true });
}

/** Plays two short notes, if the browser lets it. */
export function chime(): void {
  if (audio?.state !== "running") return;

  const start = audio.currentTime;
  const tone = new OscillatorNode(audio, { frequency: 660 });
  const volume = new GainNode(audio);
  tone.frequency.setValueAtTime(880, start + 0.12);
  volume.gain.setValueAtTime(0.15, start);
  volume.gain.exponentialRampToValueAtTime(0.001, start + 0.5);

  tone.connect(volume).connect(audio.destination);
  tone.start(start);
  tone.stop(start + 0.5);
}
