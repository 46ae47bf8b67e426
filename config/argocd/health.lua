-- Argo CD's health check for InferenceServices. docs/reference/status.md says how to install it.
local status = obj.status or {}
local conditions = {}
for _, condition in ipairs(status.conditions or {}) do
  conditions[condition.type] = condition
end
local ready = conditions["Ready"]
local unseen = { status = "Progressing", message = "Waiting for the controller to see the change." }

if ready == nil or status.observedGeneration ~= obj.metadata.generation then
  return unseen
end
local annotations = obj.metadata.annotations or {}
for key, value in pairs(status.observedAnnotations or {}) do
  if (annotations[key] or "") ~= value then
    return unseen
  end
end
if conditions["Stalled"] ~= nil then
  return { status = "Degraded", message = ready.reason .. ": " .. ready.message }
end
if conditions["Reconciling"] ~= nil then
  return { status = "Progressing", message = ready.message }
end
if ready.reason == "Stopped" then
  return { status = "Suspended", message = ready.message }
end
return { status = "Healthy", message = ready.message }
