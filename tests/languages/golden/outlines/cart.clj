(ns shop.cart
  (:require [shop.money :as money]
            [shop.text :refer [tidy]]))

(def ^:private limit 3)

(defprotocol Priced
  (price [this]))

(defn total-of
  "(defn quoted [])"
  [items]
  (money/sum (tidy items) \())

(comment
  (defn hidden []))
