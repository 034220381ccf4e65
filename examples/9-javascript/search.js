const box = document.getElementById('box');
const results = document.getElementById('results');

box.addEventListener('input', async () => {
  const response = await fetch(`/search?q=${box.value}`);
  results.textContent = await response.text();
  console.log(results.textContent);
});
