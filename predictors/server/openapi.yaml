# openapi.go fills in the version, the model's name and the examples.
openapi: 3.1.0
info:
  title: Salver
  description: Models over KServe's V1 protocol and the Open Inference Protocol.
paths:
  /:
    get:
      summary: Whether the process runs
      responses: {"200": {$ref: "#/components/responses/object"}}
  /metrics:
    get:
      summary: Prometheus metrics
      responses: {"200": {description: The metrics, content: {text/plain: {schema: {type: string}}}}}
  /v1/models: &list
    get:
      summary: List the models
      responses:
        "200":
          description: Their names
          content: {application/json: {schema: {type: object, required: [models], properties: {models: {type: array, items: {type: string}}}}}}
        default: {$ref: "#/components/responses/error"}
  /v1/models/{name}:
    parameters: &named [{$ref: "#/components/parameters/name"}]
    get: &ready
      summary: Whether the model takes requests
      responses:
        "200": {$ref: "#/components/responses/readiness"}
        "503": {$ref: "#/components/responses/readiness"}
        4XX: &error {$ref: "#/components/responses/error"}
  /v1/models/{name}:predict:
    parameters: *named
    post:
      summary: Predict
      parameters:
        - {name: output, in: query, description: "The outputs to give, such as predict_proba", schema: {type: array, items: {type: string}}}
      requestBody: {$ref: "#/components/requestBodies/instances"}
      responses:
        "200":
          description: An entry for each row. NaN is null.
          content: {application/json: {schema: {type: object, required: [predictions], properties: {predictions: {}}}}}
        default: *error
  /v1/models/{name}:explain:
    parameters: *named
    post:
      summary: Give each column's contribution, for tree models and linear ones
      requestBody: {$ref: "#/components/requestBodies/instances"}
      responses:
        "200":
          description: For each row one explanation, or one for each class.
          content:
            application/json:
              schema:
                type: object
                required: [explanations]
                properties:
                  explanations:
                    type: array
                    items: {oneOf: [&explanation {$ref: "#/components/schemas/explanation"}, {type: array, items: *explanation}]}
        default: *error
  /v1/embeddings:
    post:
      summary: Embed texts, as OpenAI does. It is also under /openai
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [input]
              additionalProperties: false
              properties:
                model: {type: string}
                input: {oneOf: [{type: string}, {type: array, minItems: 1, maxItems: 2048, items: {type: string}}]}
                encoding_format: {enum: [float, base64]}
                dimensions: {type: integer, minimum: 1}
                user: {type: string}
      responses: &text
        "200": {$ref: "#/components/responses/object"}
        default:
          description: An error in OpenAI's shape
          content: {application/json: {schema: {type: object, required: [error], properties: {error: {type: object, required: [message, type, param, code]}}}}}
  /v1/rerank:
    post:
      summary: Sort documents by a cross-encoder's score, as Cohere and Jina do. It is also under /openai, and at /v2/rerank
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [query, documents]
              additionalProperties: false
              properties:
                model: {type: string}
                query: {type: string}
                documents:
                  {type: array, minItems: 1, maxItems: 2048, items: {oneOf: [{type: string}, {type: object, required: [text], properties: {text: {type: string}}}]}}
                top_n: {type: integer, minimum: 1}
                return_documents: {type: boolean, default: true}
      responses: *text
  /v2:
    get:
      summary: The server's name, version and extensions
      responses: {"200": {$ref: "#/components/responses/object"}}
  /v2/health/live:
    get:
      summary: Whether the process runs
      responses: {"200": {$ref: "#/components/responses/object"}}
  /v2/health/ready: {get: *ready}
  /v2/models: *list
  /v2/models/{name}:
    parameters: *named
    get: &metadata
      summary: The model's inputs and outputs
      responses:
        "200":
          description: A size of -1 may be any.
          content:
            application/json:
              schema:
                type: object
                required: [name, versions, platform, inputs, outputs]
                properties:
                  name: {type: string}
                  versions: {type: array, items: {type: string}}
                  platform: {type: string}
                  inputs: &specs {type: array, items: {$ref: "#/components/schemas/spec"}}
                  outputs: *specs
                  schema: {type: object, description: "The columns and their dtypes, as in salver-schema.json"}
                  warnings: &warnings {type: array, items: {type: string}, description: Doubts about the model's answers}
        default: *error
  /v2/models/{name}/ready: {parameters: *named, get: *ready}
  /v2/models/{name}/infer:
    parameters: *named
    post: &infer
      summary: Predict
      requestBody: {$ref: "#/components/requestBodies/infer"}
      responses:
        "200":
          description: The outputs. With binary tensors, Inference-Header-Content-Length gives the length of the JSON.
          content:
            application/json:
              schema:
                type: object
                required: [model_name, outputs]
                properties: {model_name: {type: string}, model_version: {type: string}, id: {type: string}, outputs: {type: array, items: {$ref: "#/components/schemas/tensor"}}}
            application/octet-stream: {}
        default: *error
  /v2/models/{name}/versions/{version}:
    parameters: &versioned [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/version"}]
    get: *metadata
  /v2/models/{name}/versions/{version}/ready: {parameters: *versioned, get: *ready}
  /v2/models/{name}/versions/{version}/infer: {parameters: *versioned, post: *infer}
  /v2/repository/index:
    post:
      summary: List the models, with their states in this pod
      requestBody:
        content: {application/json: {schema: {type: object, additionalProperties: false, properties: {ready: {type: boolean, description: List only the loaded ones}}}}}
      responses:
        "200":
          description: A model that is UNAVAILABLE loads on its first request, unless it is broken.
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [name, version, state, reason]
                  properties: {name: {type: string}, version: {type: string}, state: {enum: [READY, LOADING, UNAVAILABLE]}, reason: {type: string}}
        default: *error
  /v2/repository/models/{name}/load:
    parameters: *named
    post:
      summary: Load the model in this pod, or reload it if its files have changed
      responses: &hinted {"200": {$ref: "#/components/responses/object"}, default: *error}
  /v2/repository/models/{name}/unload:
    parameters: *named
    post:
      summary: Free the model's memory in this pod, until its next request
      responses: *hinted
components:
  parameters:
    name: {name: name, in: path, required: true, schema: {type: string}}
    version: {name: version, in: path, required: true, schema: {type: string}}
  requestBodies:
    instances:
      required: true
      content:
        application/json:
          schema:
            oneOf:
              - {type: object, required: [instances], additionalProperties: false, properties: {instances: {type: array, items: {$ref: "#/components/schemas/row"}}, params: &params {type: [object, "null"], description: "An MLflow model's params"}}}
              - {type: object, required: [inputs], additionalProperties: false, properties: {inputs: {anyOf: [{type: array}, {type: object}]}, params: *params}}
    infer:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [inputs]
            additionalProperties: false
            properties:
              id: {type: [string, "null"]}
              model_name: {type: [string, "null"]}
              model_version: {type: [string, "null"]}
              parameters:
                type: [object, "null"]
                properties:
                  binary_data_output: {type: boolean}
                  timeout: {type: integer, minimum: 0, description: In microseconds}
              inputs: {type: array, minItems: 1, items: {$ref: "#/components/schemas/tensor"}}
              outputs:
                type: [array, "null"]
                items:
                  type: object
                  required: [name]
                  additionalProperties: false
                  properties: {name: {type: string}, parameters: {type: [object, "null"], properties: {binary_data: {type: boolean}}}}
  responses:
    object: {description: OK, content: {application/json: {schema: {type: object}}}}
    error:
      description: What is wrong
      content: {application/json: {schema: {type: object, required: [error], properties: {error: {type: string}}}}}
    readiness:
      description: Whether it is ready, and why not
      content:
        application/json:
          schema:
            type: object
            required: [ready]
            properties: {ready: {type: boolean}, name: {type: string}, digest: {type: string}, engine: {enum: [native, python, onnx]}, why_python: {type: string}, warnings: *warnings, error: {type: string}}
  schemas:
    value: {type: [number, string, boolean, "null"]}
    values: {type: array, items: {anyOf: [{$ref: "#/components/schemas/value"}, {type: array}]}}
    row:
      description: A list of values in the order of training, an object with a value for each column, or one value.
      anyOf: [{$ref: "#/components/schemas/value"}, {type: array}, {type: object}]
    spec:
      type: object
      required: [name, datatype, shape]
      properties:
        name: {type: string}
        datatype: {type: string, description: Empty for a column whose type is not known}
        shape: {type: array, items: {type: integer, minimum: -1}}
    tensor:
      type: object
      required: [name, datatype, shape]
      additionalProperties: false
      properties:
        name: {type: string}
        datatype: {enum: [BOOL, UINT8, UINT16, UINT32, UINT64, INT8, INT16, INT32, INT64, FP16, FP32, FP64, BYTES]}
        shape: {type: array, items: {type: integer, minimum: -1}}
        parameters: {type: [object, "null"], properties: {binary_data_size: {type: integer, minimum: 0}, content_type: {type: string}}}
        data: {$ref: "#/components/schemas/values"}
    explanation:
      type: object
      required: [base_value, contributions]
      properties:
        base_value: {type: [number, "null"]}
        contributions: {type: object, additionalProperties: {type: [number, "null"]}}
