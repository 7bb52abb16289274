Rails.application.routes.draw do
  root "walls#index"
  get "about" => "pages#about"
  get "old", to: redirect("/new")
  match "search", controller: "finder", action: "run", via: :get
  # get "gone", to: "pages#gone"
  resources :tiles, only: %i[index show] do
    get :preview, on: :member
    resource :glaze, except: [:new, :create, :edit, :update, :destroy]
  end
  namespace :admin do
    resources :kilns, controller: "ovens", only: :index
    scope module: :reports do
      get "daily", to: "usage#daily"
    end
  end
  get "photos/search"
end
