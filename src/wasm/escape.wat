;; The other half of escape.c.
(module
  (import "engine" "work" (func $work (param i64)))
  (tag $escape)
  (func (export "try") (param i64) (try (do (call $work (local.get 0))) (catch $escape)))
  (func (export "throw") (throw $escape)))
