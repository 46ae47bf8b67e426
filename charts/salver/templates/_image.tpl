{{/* Takes the values and a short name, such as trees. */}}
{{- define "salver.image" -}}
{{- $values := first . -}}
{{- if hasKey $values.images (last .) -}}
{{ get $values.images (last .) }}
{{- else if $values.registry -}}
{{ trimSuffix "/" $values.registry }}/salver-{{ last . }}:{{ required "set tag to the one that make images printed" $values.tag }}
{{- else -}}
dev.local/salver-{{ last . }}:{{ default "local" $values.tag }}
{{- end -}}
{{- end -}}
