<?php
Route::get('tiles/{tile}', [TileController::class, 'show']);
Route::post('fire', FireController::class);
Route::apiResource('walls', WallController::class)->only(['index']);
Route::match(['get', 'post'], 'old', 'Legacy\OldController@run');
Route::view('about', 'pages.about');
Route::get('home', fn () => view('pages.home', ['a' => 1]));
// view('pages.commented');
$this->app->singleton(Kiln::class, GasKiln::class);
$this->app->when(Shop::class)->needs(Glaze::class)->give(BlueGlaze::class);
