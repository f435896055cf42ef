// Prints the text at a URL, or why there is none.
fetch(process.argv[2])
  .then(response => response.text())
  .catch(error => error.cause.code)
  .then(console.log);
