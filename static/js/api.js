const operations = document.getElementById("operations");

SwaggerUIBundle({
  domNode: operations,
  url: operations.dataset.schema,
  defaultModelsExpandDepth: -1,
  validatorUrl: null, // or it would send the schema's address to a service elsewhere
});
