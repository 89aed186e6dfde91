ascending-numbers:
  fewest: 5
  stages:
    - {needs: "#area_svg text", then: "click('#area_svg text')"}
    - {needs: "#area_svg rect"}
bisect-angle:
  fewest: 2
  point: true
  stages:
    - {needs: "#svg-grid, #subbtn"}
book-flight:
  fewest: 13
  stages:
    - {needs: "#flight-from, #flight-to, #datepicker, #search", then: "fill('#flight-from', 'Emmonak')"}
    - {needs: ".ui-autocomplete .ui-menu-item-wrapper", then: "click('.ui-autocomplete .ui-menu-item-wrapper')"}
    - {needs: "#flight-to", then: "fill('#flight-to', 'Steamboat')"}
    - {needs: ".ui-autocomplete .ui-menu-item-wrapper", then: "$('.ui-autocomplete .ui-menu-item-wrapper:visible').click()"}
    - {needs: "#datepicker", then: "$('#datepicker').datepicker('show')"}
    - {needs: ".ui-datepicker-prev, .ui-datepicker-calendar td a", then: "click('.ui-datepicker-prev')"}
    - {needs: ".ui-datepicker-prev, .ui-datepicker-next, .ui-datepicker-calendar td a", then: "$('.ui-datepicker-calendar td a').eq(18).click()"}
    - {needs: "#search", then: "click('#search')"}
    - {needs: "#area", then: "document.querySelector('#area').scrollTop = 9999"}
    - {needs: ".flight-price"}
book-flight-nodelay:
  fewest: 13
  stages:
    - {needs: "#flight-from, #flight-to, #datepicker, #search", then: "fill('#flight-from', 'Emmonak')"}
    - {needs: ".ui-autocomplete .ui-menu-item-wrapper", then: "click('.ui-autocomplete .ui-menu-item-wrapper')"}
    - {needs: "#flight-to", then: "fill('#flight-to', 'Steamboat')"}
    - {needs: ".ui-autocomplete .ui-menu-item-wrapper", then: "$('.ui-autocomplete .ui-menu-item-wrapper:visible').click()"}
    - {needs: "#datepicker", then: "$('#datepicker').datepicker('show')"}
    - {needs: ".ui-datepicker-prev, .ui-datepicker-calendar td a", then: "click('.ui-datepicker-prev')"}
    - {needs: ".ui-datepicker-prev, .ui-datepicker-next, .ui-datepicker-calendar td a", then: "$('.ui-datepicker-calendar td a').eq(18).click()"}
    - {needs: "#search", then: "click('#search')"}
    - {needs: "#area", then: "document.querySelector('#area').scrollTop = 9999"}
    - {needs: ".flight-price"}
button-delay:
  fewest: 3
  stages:
    - {needs: "#subbtn, #subbtn2"}
buy-ticket:
  fewest: 1
  stages:
    - {needs: ".buy-ticket"}
chase-circle:
  fewest: 5
  stages:
    - {needs: "#circ"}
choose-date:
  fewest: 11
  stages:
    - {needs: "#datepicker", then: "$('#datepicker').datepicker('show')"}
    - {needs: ".ui-datepicker-prev, .ui-datepicker-calendar td a", then: "for (var i = 0; i < 8; i++) click('.ui-datepicker-prev')"}
    - {needs: ".ui-datepicker-prev, .ui-datepicker-next, .ui-datepicker-calendar td a", then: "$('.ui-datepicker-calendar td a').eq(7).click()"}
    - {needs: "#subbtn"}
choose-date-easy:
  fewest: 3
  stages:
    - {needs: "#datepicker", then: "$('#datepicker').datepicker('show')"}
    - {needs: ".ui-datepicker-calendar td a", then: "$('.ui-datepicker-calendar td a').eq(8).click()"}
    - {needs: "#subbtn"}
choose-date-medium:
  fewest: 4
  stages:
    - {needs: "#datepicker", then: "$('#datepicker').datepicker('show')"}
    - {needs: ".ui-datepicker-prev, .ui-datepicker-calendar td a", then: "click('.ui-datepicker-prev')"}
    - {needs: ".ui-datepicker-calendar td a", then: "$('.ui-datepicker-calendar td a').eq(16).click()"}
    - {needs: "#subbtn"}
choose-date-nodelay:
  fewest: 11
  stages:
    - {needs: "#datepicker", then: "$('#datepicker').datepicker('show')"}
    - {needs: ".ui-datepicker-prev, .ui-datepicker-calendar td a", then: "for (var i = 0; i < 8; i++) click('.ui-datepicker-prev')"}
    - {needs: ".ui-datepicker-prev, .ui-datepicker-next, .ui-datepicker-calendar td a", then: "$('.ui-datepicker-calendar td a').eq(7).click()"}
    - {needs: "#subbtn"}
choose-list:
  fewest: 1
  stages:
    - {needs: "#options, #area button"}
circle-center:
  fewest: 2
  point: true
  stages:
    - {needs: "#svg-grid, #subbtn"}
click-button:
  fewest: 1
  stages:
    - {needs: "#area button"}
click-button-sequence:
  fewest: 2
  stages:
    - {needs: "#subbtn, #subbtn2"}
click-checkboxes:
  fewest: 1
  stages:
    - {needs: "#area input, #subbtn"}
click-checkboxes-large:
  fewest: 8
  stages:
    - {needs: "#area input, #subbtn"}
click-checkboxes-soft:
  fewest: 3
  stages:
    - {needs: "#area input, #subbtn"}
click-checkboxes-transfer:
  fewest: 2
  stages:
    - {needs: "#area input, #subbtn"}
click-collapsible:
  fewest: 2
  stages:
    - {needs: "#area h3", then: "click('#area h3')"}
    - {needs: "#subbtn"}
click-collapsible-2:
  fewest: 4
  stages:
    - {needs: "#area h3", then: "click('#area h3')"}
    - {needs: "#area h3, .alink", then: "click('#area h3:nth-of-type(2)')"}
    - {needs: "#area h3, .alink", then: "click('#area h3:nth-of-type(3)')"}
    - {needs: ".alink"}
click-collapsible-2-nodelay:
  fewest: 4
  stages:
    - {needs: "#area h3", then: "click('#area h3')"}
    - {needs: "#area h3, .alink", then: "click('#area h3:nth-of-type(2)')"}
    - {needs: "#area h3, .alink", then: "click('#area h3:nth-of-type(3)')"}
    - {needs: ".alink"}
click-collapsible-nodelay:
  fewest: 2
  stages:
    - {needs: "#area h3", then: "click('#area h3')"}
    - {needs: "#subbtn"}
click-color:
  fewest: 1
  stages:
    - {needs: "#area .color"}
click-dialog:
  fewest: 1
  stages:
    - {needs: ".ui-dialog-titlebar-close"}
click-dialog-2:
  fewest: 1
  stages:
    - {needs: ".ui-dialog-titlebar-close, .ui-dialog-buttonset button"}
click-link:
  fewest: 1
  stages:
    - {needs: ".alink"}
click-menu:
  fewest: 2
  stages:
    - {needs: "#menu > li > div", then: "hover('#menu > li:last-child > div')"}
    - {needs: "#menu ul > li > div"}
click-menu-2:
  fewest: 3
  stages:
    - {needs: "#open-menu", then: "click('#open-menu')"}
    - {needs: "#menu > li:not(.ui-state-disabled) > div", then: "hover('#menu > li:nth-child(2) > div')"}
    - {needs: "#menu ul > li > div"}
click-option:
  fewest: 2
  stages:
    - {needs: "#area input, #subbtn"}
click-pie:
  fewest: 2
  stages:
    - {needs: "#wheelnav-divWheel-spreadertitle", then: "click('#wheelnav-divWheel-spreadertitle')"}
    - {needs: "[id^=wheelnav-divWheel-title-]"}
click-pie-nodelay:
  fewest: 2
  stages:
    - {needs: "#wheelnav-divWheel-spreadertitle", then: "click('#wheelnav-divWheel-spreadertitle')"}
    - {needs: "[id^=wheelnav-divWheel-title-]"}
click-scroll-list:
  fewest: 3
  stages:
    - {needs: "#options option", then: "document.querySelector('#options').scrollTop = 9999"}
    - {needs: "#options option, #area button"}
click-shades:
  fewest: 5
  stages:
    - {needs: "#area span, #submit"}
click-shape:
  fewest: 1
  stages:
    - {needs: "#area_svg > *"}
click-tab:
  fewest: 1
  stages:
    - {needs: ".ui-tabs-anchor"}
click-tab-2:
  fewest: 3
  stages:
    - {needs: ".ui-tabs-anchor, .alink", then: "click('.ui-tab:nth-child(2) a')"}
    - {needs: ".ui-tabs-anchor, .alink", then: "click('.ui-tab:nth-child(3) a')"}
    - {needs: ".alink"}
click-tab-2-easy:
  fewest: 1
  stages:
    - {needs: ".alink"}
click-tab-2-hard:
  fewest: 3
  stages:
    - {needs: ".ui-tabs-anchor, .alink", then: "click('.ui-tab:nth-child(2) a')"}
    - {needs: ".ui-tabs-anchor, .alink", then: "click('.ui-tab:nth-child(3) a')"}
    - {needs: ".alink"}
click-tab-2-medium:
  fewest: 1
  stages:
    - {needs: ".ui-tabs-anchor, .alink"}
click-test:
  fewest: 1
  stages:
    - {needs: "#subbtn"}
click-test-2:
  fewest: 1
  stages:
    - {needs: "#subbtn"}
click-test-transfer:
  fewest: 1
  stages:
    - {needs: "#subbtn, #subbtn2"}
click-widget:
  fewest: 1
  stages:
    - {needs: ".widget [data-type]"}
copy-paste:
  fewest: 3
  stages:
    - {needs: "#to-copy, #answer-input, #subbtn"}
copy-paste-2:
  fewest: 3
  stages:
    - {needs: "#area textarea, #answer-input, #subbtn"}
count-shape:
  fewest: 1
  stages:
    - {needs: "#count-buttons button"}
count-sides:
  fewest: 1
  stages:
    - {needs: "#form button"}
daily-calendar:
  fewest: 5
  stages:
    - {needs: "#area", then: "document.querySelector('#area').scrollTop = 660"}
    - {needs: ".half-hour", then: "$('#hh-32').mousedown(); $('#hh-33').mousemove()"}
    - {needs: "#newEvent", then: "$('#newEvent').mouseup()"}
    - {needs: "#event-name, #controls .create"}
drag-box:
  fewest: 2
  stages:
    - {needs: "#draggableSmall, #draggableLarge, #subbtn"}
drag-circle:
  fewest: 2
  point: true
  stages:
    - {needs: "#area svg > *, #subbtn"}
drag-cube:
  fewest: 2
  point: true
  stages:
    - {needs: ".cube, #subbtn"}
drag-items:
  fewest: 1
  stages:
    - {needs: "#sortable li"}
drag-items-grid:
  fewest: 1
  stages:
    - {needs: "#sortable li"}
drag-shapes:
  fewest: 1
  stages:
    - {needs: "#area_svg > *, #subbtn"}
drag-shapes-2:
  fewest: 6
  stages:
    - {needs: "#area_svg > *, #subbtn"}
drag-single-shape:
  fewest: 2
  point: true
  stages:
    - {needs: "#area svg > *, #subbtn"}
drag-sort-numbers:
  fewest: 2
  stages:
    - {needs: "#sortable li, #subbtn"}
draw-circle:
  fewest: 2
  point: true
  stages:
    - {needs: "#area svg, #controls button"}
draw-line:
  fewest: 2
  point: true
  stages:
    - {needs: "#area svg, #controls button"}
email-inbox:
  fewest: 1
  stages:
    - {needs: "#main .trash, #main .star"}
email-inbox-delete:
  fewest: 1
  stages:
    - {needs: "#main .trash"}
email-inbox-forward:
  fewest: 4
  stages:
    - {needs: "#main .email-thread", then: "click('#main .email-thread:nth-of-type(4)')"}
    - {needs: ".email-forward", then: "click('.email-forward')"}
    - {needs: ".forward-sender, #send-forward"}
email-inbox-forward-nl:
  fewest: 4
  stages:
    - {needs: "#main .email-thread", then: "click('#main .email-thread:nth-of-type(2)')"}
    - {needs: ".email-forward", then: "click('.email-forward')"}
    - {needs: ".forward-sender, #send-forward"}
email-inbox-forward-nl-turk:
  fewest: 4
  stages:
    - {needs: "#main .email-thread", then: "click('#main .email-thread:nth-of-type(3)')"}
    - {needs: ".email-forward", then: "click('.email-forward')"}
    - {needs: ".forward-sender, #send-forward"}
email-inbox-important:
  fewest: 1
  stages:
    - {needs: "#main .star"}
email-inbox-nl-turk:
  fewest: 1
  stages:
    - {needs: "#main .trash, #main .star"}
email-inbox-noscroll:
  fewest: 1
  stages:
    - {needs: "#main .trash, #main .star"}
email-inbox-reply:
  fewest: 4
  stages:
    - {needs: "#main .email-thread", then: "click('#main .email-thread:nth-of-type(4)')"}
    - {needs: ".email-reply", then: "click('.email-reply')"}
    - {needs: "#reply-text, #send-reply"}
email-inbox-star-reply:
  fewest: 1
  stages:
    - {needs: "#main .star"}
enter-date:
  fewest: 2
  stages:
    - {needs: "#tt, #subbtn"}
enter-password:
  fewest: 3
  stages:
    - {needs: "#password, #verify, #subbtn"}
enter-text:
  fewest: 2
  stages:
    - {needs: "#tt, #subbtn"}
enter-text-2:
  fewest: 2
  stages:
    - {needs: "#tt, #subbtn"}
enter-text-dynamic:
  fewest: 2
  stages:
    - {needs: "#tt, #subbtn"}
enter-time:
  fewest: 2
  stages:
    - {needs: "#tt, #subbtn"}
find-greatest:
  fewest: 4
  stages:
    - {needs: ".card, #submit"}
find-midpoint:
  fewest: 2
  point: true
  stages:
    - {needs: "#svg-grid, #subbtn"}
find-word:
  fewest: 2
  stages:
    - {needs: "#answer-input, #subbtn"}
focus-text:
  fewest: 1
  stages:
    - {needs: "#area input"}
focus-text-2:
  fewest: 1
  stages:
    - {needs: "#area input"}
form-sequence:
  fewest: 3
  stages:
    - {needs: ".ui-slider-handle, #area input, #subbtn"}
form-sequence-2:
  fewest: 3
  stages:
    - {needs: "#area input, #subbtn"}
form-sequence-3:
  fewest: 3
  stages:
    - {needs: ".selectric", then: "click('.selectric')"}
    - {needs: ".selectric-items li:not(:empty)", then: "document.querySelector('.selectric-scroll').scrollTop = 70"}
    - {needs: ".selectric-items li:not(:empty)", then: "click('.selectric-items li:nth-child(3)')"}
    - {needs: "#buttons button"}
generate-number:
  fewest: 2
  stages:
    - {needs: "#generate, #submit"}
grid-coordinate:
  fewest: 1
  stages:
    - {needs: ".plot-point"}
guess-number:
  fewest: 6
  stages:
    - {needs: "#tt, #subbtn"}
highlight-text:
  fewest: 2
  point: true
  stages:
    - {needs: "#randomText, #subbtn"}
highlight-text-2:
  fewest: 2
  point: true
  stages:
    - {needs: "#randomText p, #subbtn"}
hot-cold:
  fewest: 8
  point: true
  stages:
    - {needs: "#touch-area"}
hover-shape:
  fewest: 1
  stages:
    - {needs: "#area_svg rect"}
identify-shape:
  fewest: 1
  stages:
    - {needs: "#area-buttons button"}
login-user:
  fewest: 3
  stages:
    - {needs: "#username, #password, #subbtn"}
login-user-popup:
  fewest: 3
  stages:
    - {needs: "#username, #password, #subbtn"}
moving-items:
  fewest: 10
  stages:
    - {needs: "#area_svg circle"}
multi-layouts:
  fewest: 4
  stages:
    - {needs: "#area input, #area button"}
multi-orderings:
  fewest: 4
  stages:
    - {needs: "#area input, #area .final"}
navigate-tree:
  fewest: 1
  stages:
    - {needs: "#tree span"}
number-checkboxes:
  fewest: 14
  stages:
    - {needs: "#checkboxes input, #subbtn"}
odd-or-even:
  fewest: 4
  stages:
    - {needs: ".odd, .even, #submit"}
order-food:
  fewest: 6
  stages:
    - {needs: "#area", then: "document.querySelector('#area').scrollTop = 320"}
    - {needs: ".food-item .add", then: "document.querySelector('#area').scrollTop = 9999"}
    - {needs: ".food-item .add, #submit-order button"}
phone-book:
  fewest: 1
  stages:
    - {needs: "#contact a"}
read-table:
  fewest: 2
  stages:
    - {needs: "#tt, #subbtn"}
read-table-2:
  fewest: 3
  stages:
    - {needs: "#tt1, #tt2, #subbtn"}
resize-textarea:
  fewest: 2
  point: true
  stages:
    - {needs: "#tt, #submit"}
right-angle:
  fewest: 2
  point: true
  stages:
    - {needs: "#svg-grid, #subbtn"}
scroll-text:
  fewest: 3
  stages:
    - {needs: "#text-area, #answer-input, #subbtn"}
scroll-text-2:
  fewest: 2
  stages:
    - {needs: "#text-area, #subbtn"}
search-engine:
  fewest: 4
  stages:
    - {needs: "#search-text, #search", then: "fill('#search-text', 'Jerald'); click('#search')"}
    - {needs: ".search-title, #pagination li:not(.disabled):not(.active):not(.first):not(.last) a", then: "click('#pagination li:nth-child(5) a')"}
    - {needs: ".search-title"}
sign-agreement:
  fewest: 1
  stages:
    - {needs: "#cancel"}
simon-says:
  fewest: 3
  stages:
    - {needs: "#area button"}
simple-algebra:
  fewest: 2
  stages:
    - {needs: "#math-answer, #subbtn"}
simple-arithmetic:
  fewest: 2
  stages:
    - {needs: "#math-answer, #subbtn"}
social-media:
  fewest: 2
  stages:
    - {needs: "#area", then: "document.querySelector('#area').scrollTop = 170"}
    - {needs: ".reply, .retweet, .like, .more"}
social-media-all:
  fewest: 4
  stages:
    - {needs: "#area", then: "document.querySelector('#area').scrollTop = 9999"}
    - {needs: ".reply, .retweet, .like, .share, #submitRow button"}
social-media-some:
  fewest: 4
  stages:
    - {needs: "#area", then: "document.querySelector('#area').scrollTop = 9999"}
    - {needs: ".reply, .retweet, .like, .share, #submitRow button"}
stock-market:
  fewest: 1
  stages:
    - {needs: "#buy"}
terminal:
  fewest: 4
  stages:
    - {needs: "#terminal"}
text-editor:
  fewest: 3
  point: true
  stages:
    - {needs: ".ql-editor, .ql-picker-label, .ql-toolbar button, #subbtn"}
text-transform:
  fewest: 2
  stages:
    - {needs: "#tt, #subbtn"}
tic-tac-toe:
  fewest: 3
  stages:
    - {needs: ".ttt-row span"}
unicode-test:
  fewest: 1
  stages:
    - {needs: "#area button"}
use-autocomplete:
  fewest: 2
  stages:
    - {needs: "#tags", then: "fill('#tags', 'Egy')"}
    - {needs: ".ui-autocomplete .ui-menu-item-wrapper", then: "click('.ui-autocomplete .ui-menu-item-wrapper')"}
    - {needs: "#subbtn"}
use-autocomplete-nodelay:
  fewest: 2
  stages:
    - {needs: "#tags", then: "fill('#tags', 'Egy')"}
    - {needs: ".ui-autocomplete .ui-menu-item-wrapper", then: "click('.ui-autocomplete .ui-menu-item-wrapper')"}
    - {needs: "#subbtn"}
use-colorwheel:
  fewest: 3
  stages:
    - {needs: "#col, #subbtn"}
use-colorwheel-2:
  fewest: 5
  point: true
  stages:
    - {needs: "#col", then: "document.querySelector('#col').jscolor.show()"}
    - {needs: "div[style*=crosshair], div[style*=crosshair] ~ div[style*=cursor]", then: "document.querySelector('#col').jscolor.hide()"}
    - {needs: "#subbtn"}
use-slider:
  fewest: 2
  stages:
    - {needs: ".ui-slider-handle, #subbtn"}
use-slider-2:
  fewest: 3
  stages:
    - {needs: ".ui-slider-handle, #subbtn"}
use-spinner:
  fewest: 6
  stages:
    - {needs: ".ui-spinner-button, #subbtn"}
visual-addition:
  fewest: 2
  stages:
    - {needs: "#math-answer, #subbtn"}
