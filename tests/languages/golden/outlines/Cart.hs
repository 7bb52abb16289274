module Shop.Cart (total) where

import qualified Shop.Money as Money
import Shop.Text

{- {- nested -}
hidden = 1 -}
data Cart = Cart
  { items :: [Int]
  }

class Eq a => Priced a where
  price :: a -> Int

instance Priced Cart where
  price = total

total :: Cart -> Int
total (Cart []) = 0
total cart = go cart
  where
    go = Money.sum . items
