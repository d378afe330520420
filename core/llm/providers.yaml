# The providers that `--provider` offers, and what each does in its own way. `Provider` in providers.py explains the keys.
openai:
  name: OpenAI
  base_url: https://api.openai.com/v1
  hosts: [api.openai.com, "*.api.openai.com"]
  api_key_env: OPENAI_API_KEY
  model: {name: gpt-6-sol, reasoning_effort: none}
  not_to_store: {store: false}
  token_limit: max_completion_tokens
azure:
  name: Microsoft Azure
  example_url: https://RESOURCE.openai.azure.com/openai/v1
  hosts: ["*.openai.azure.com", "*.cognitiveservices.azure.com", "*.services.ai.azure.com"]
  api_key_env: AZURE_OPENAI_API_KEY
  note: Azure's filter refuses talk of self-harm by default. Change the deployment's filter before a study.
  not_to_store: {store: false}
  token_limit: max_completion_tokens
anthropic:
  name: Anthropic
  base_url: https://api.anthropic.com/v1
  hosts: [api.anthropic.com]
  api_key_env: ANTHROPIC_API_KEY
  model: {name: claude-sonnet-5-5}
  schemas: ignored
  thinks: true
gemini:
  name: Google Gemini
  base_url: https://generativelanguage.googleapis.com/v1beta/openai
  hosts: [generativelanguage.googleapis.com]
  api_key_env: GEMINI_API_KEY
  model: {name: gemini-3.8-flash, reasoning_effort: low}
  note: Google may read and train on what a free key sends. Use a paid key for a study.
  thinks: true
openrouter:
  name: OpenRouter
  base_url: https://openrouter.ai/api/v1
  hosts: [openrouter.ai, "*.openrouter.ai"]
  api_key_env: OPENROUTER_API_KEY
  model: {name: openai/gpt-6-sol, reasoning_effort: none}
  not_to_store: {provider: {data_collection: deny}}
deepseek:
  name: DeepSeek
  base_url: https://api.deepseek.com
  hosts: [api.deepseek.com]
  api_key_env: DEEPSEEK_API_KEY
  model: {name: deepseek-flash, extra_body: {thinking: {type: disabled}}}
  schemas: json_object
mistral:
  name: Mistral AI
  base_url: https://api.mistral.ai/v1
  hosts: [api.mistral.ai]
  api_key_env: MISTRAL_API_KEY
  model: {name: mistral-large-latest}
ollama:
  name: Ollama
  base_url: http://localhost:11434/v1
  note: Ollama holds only 4,096 tokens on a machine with no large GPU. For a study, start it with OLLAMA_CONTEXT_LENGTH=32768.
  cuts_prompts: true
  passed_on: ["-cloud", ":cloud"]
vllm:
  name: vLLM
  base_url: http://localhost:8000/v1
