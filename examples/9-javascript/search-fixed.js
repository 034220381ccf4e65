const box = document.getElementById('box');
const results = document.getElementById('results');
let latest = 0;

box.addEventListener('input', async () => {
  const mine = ++latest;
  const response = await fetch(`/search?q=${box.value}`);
  const text = await response.text();
  if (mine !== latest) return;
  results.textContent = text;
  console.log(text);
});
