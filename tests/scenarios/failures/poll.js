async function ask(url) {
  try {
    const response = await fetch(url);
    console.log(url, response.status, response.ok, await response.text());
  } catch (error) {
    console.log(url, error.name);
  }
}
ask('/a').then(() => ask('/a')).then(() => ask('/b'));
