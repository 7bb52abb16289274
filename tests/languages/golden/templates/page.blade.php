@extends('layouts.app')
{{-- @include('commented') --}}
@section('title', 'Tiles')
@section('content')
  <p>It's {{ $tile->label() }} by mail@example.com, @{{ notCalled() }}</p>
  @if (Wall::isOpen($tile))
    @include('parts.row', ['tile' => $tile])
    @includeWhen($big, 'parts.large')
  @endif
  <x-forms.text-input name="a" />
  @php $kiln = new \App\Kiln(); @endphp
  {!! $kiln->status() !!}
@endsection
